import collections
import json
from pathlib import Path

import diptych as dp
import numpy as np
import PIL.Image
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

IMAGENET = dp.Recipe.preset("imagenet")
NUMBERED = np.arange(23, dtype=np.float32)[:, None, None] * np.ones((8, 8), np.float32)


def by_key(batches):
    return {key: image.cpu() for batch in batches for key, image in zip(batch.keys, batch.images, strict=True)}


def test_a_sample_is_what_apply_gives_for_its_key_and_epoch(applied, photos, device):
    loader = dp.Loader(dp.folders(photos), IMAGENET, 4, seed=7, device=device, decoder="cpu")
    batches = list(loader.epoch(3))
    assert [len(batch) for batch in batches] == [4, 4, 2]
    assert batches[0].images.device == batches[0].classes.device == torch.device(device)
    assert loader.source.class_names == ["cat", "dog"]
    for key, image, number in zip(batches[0].keys, batches[0].images.cpu(), batches[0].classes, strict=True):
        words = f"train/{key} --preset imagenet --seed 7 --key {key} --sample 3 --layout chw --device {device}"
        assert_array_equal(image, applied(words))
        assert number == key.startswith("dog")


def test_threads_batches_and_the_cache_change_no_value(photos, device):
    source = dp.folders(photos)
    expected = by_key(dp.Loader(source, IMAGENET, 10, device=device, threads=1).epoch(1))
    for cache in ("1M", "1G"):
        loader = dp.Loader(source, IMAGENET, 3, device=device, threads=5, cache=cache)
        list(loader.epoch(0))
        assert all(torch.equal(image, expected[key]) for key, image in by_key(loader.epoch(1)).items())
    for file in Path(photos).rglob("*.jpg"):
        file.unlink()
    assert len(by_key(loader.epoch(2))) == 10


def test_resizing_is_pillows(photos, device):
    for size in ((224, 224), (37, 50), (500, 400)):
        loader = dp.Loader(
            ["train/cat/0.jpg"], "resize size={},{} filter=triangle".format(*size), device=device, decoder="cpu"
        )
        theirs = np.array(PIL.Image.open("train/cat/0.jpg").resize(size, PIL.Image.BILINEAR), int)
        assert np.abs(next(iter(loader)).images[0].permute(1, 2, 0).cpu().numpy() - theirs).max() <= 1


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_narrow_types_round_as_pytorch_does(photos, device, dtype):
    wide, narrow = (
        next(iter(dp.Loader(dp.folders(photos), IMAGENET, 4, device=device, dtype=each))) for each in (None, dtype)
    )
    assert torch.equal(narrow.images, wide.images.to(dtype))


def test_values_that_do_not_fit_are_warned_of(device):
    with pytest.warns(dp.DiptychWarning, match="do not fit float16"):
        list(dp.Loader(NUMBERED * 1e4, dtype="float16", device=device))


@pytest.mark.parametrize("world_size", [1, 2, 5])
def test_ranks_have_as_many_batches_and_together_every_item(world_size):
    loaders = [
        dp.Loader(NUMBERED, "", 4, rank=rank, world_size=world_size, tensors="numpy") for rank in range(world_size)
    ]
    epochs = [list(loader.epoch(2)) for loader in loaders]
    assert {len(epoch) for epoch in epochs} == {len(loaders[0])}
    seen = [
        (image.item(0), repeat)
        for epoch in epochs
        for b in epoch
        for image, repeat in zip(b.images, b.repeats, strict=True)
    ]
    assert sorted(number for number, repeat in seen if not repeat) == list(range(23))
    assert sum(repeat for _, repeat in seen) == -23 % world_size


def test_epochs_are_shuffled_from_the_seed_and_resume():
    def order(seed, epoch, start=0):
        return [batch.indices for batch in dp.Loader(NUMBERED, "", 4, seed=seed, tensors="numpy").epoch(epoch, start)]

    assert order(1, 0) == order(1, 0) != order(1, 1) != order(2, 1)
    assert order(1, 5, start=3) == order(1, 5)[3:]


def test_endless_epochs_number_each_items_visits():
    loader = dp.Loader(NUMBERED[:3], "noise sigma=1", 2, steps_per_epoch=4, tensors="numpy")
    visits = collections.Counter()
    for batch in [*loader.epoch(0), *loader.epoch(1)]:
        for i, index in enumerate(batch.indices):
            assert batch.samples[i] == visits[index]
            visits[index] += 1
            assert_array_equal(batch.images[i, 0], batch.recipe(i)(NUMBERED[index], device="cpu"))
    assert sorted(visits.values()) == [5, 5, 6]


def test_nnunet_patches_and_labels_are_the_commands(command, applied, device):
    for folder in ("imagesTr", "labelsTr"):
        Path("set", folder).mkdir(parents=True)
    command("apply sample:head resize size=48 -o set/imagesTr/a_0000.nii.gz --labels-out set/labelsTr/a.nii.gz")
    command("apply sample:head resize size=48 gamma value=2 -o set/imagesTr/a_0001.nii.gz")
    recipe = dp.Recipe.preset("nnunet").set({"object-crop.size": 32})
    (batch,) = dp.Loader(dp.nnunet("set"), recipe, 8, steps_per_epoch=1, device=device, cache="1G")
    assert (batch.images.shape, batch.labels.shape, batch.labels.dtype) == (
        (8, 2, 32, 32, 32),
        (8, 32, 32, 32),
        torch.int64,
    )
    for sample in range(8):
        words = "set/imagesTr/a.nii.gz --labels set/labelsTr/a.nii.gz --preset nnunet --set object-crop.size=32"
        words += f" --key a.nii.gz --sample {sample} --layout chw --labels-out labels.npy --device {device}"
        assert_array_equal(batch.images[sample].cpu(), applied(words))
        assert_array_equal(batch.labels[sample].cpu(), np.load("labels.npy"))


def test_items_of_every_kind_go_together(device):
    picture = np.random.default_rng(0).integers(0, 256, (8, 9, 3), np.uint8)
    PIL.Image.fromarray(picture).save("a.png")
    items = ["a.png", Path("a.png").read_bytes(), picture, torch.tensor(picture, device=device), dp.read("a.png")]
    (batch,) = dp.Loader(items, "flip axes=x", 5, classes=range(5), shuffle=False, channels_first=False, device=device)
    assert_array_equal(batch.images.cpu(), [picture[:, ::-1]] * 5)
    assert batch.classes.tolist() == [0, 1, 2, 3, 4]
    for sample in range(5):
        batch.save(sample, f"bad{sample}.diptych")
        saved = Path(f"bad{sample}.diptych").read_text()
        assert "flip" in saved
        assert_array_equal(dp.read(json.loads(saved)["input"]["path"]), picture)


def test_an_array_that_has_changed_is_not_cached(device):
    values = NUMBERED[:2].copy()
    loader = dp.Loader(values, "", 2, device=device, cache="1G")
    assert next(iter(loader)).images.max() == 1
    values += 5
    assert next(iter(loader)).images.max() == 6


def test_a_batch_is_never_reused_while_it_is_held(device):
    loader = dp.Loader(NUMBERED, "", 2, device=device, shuffle=False)
    held = [batch.images[0, 0] for batch in loader]
    list(loader)
    del loader
    assert [image.mean().item() for image in held] == list(range(0, 23, 2))


def test_a_bad_file_names_itself_or_is_skipped_and_counted(photos, device):
    whole = by_key(dp.Loader(dp.folders(photos), IMAGENET, 4, device=device))
    bad = Path("train/dog/5.jpg")
    bad.write_bytes(bad.read_bytes()[:3000])
    with pytest.raises(dp.FileError, match="dog/5.jpg"):
        list(dp.Loader(dp.folders(photos), IMAGENET, 4, device=device))
    loader = dp.Loader(dp.folders(photos), IMAGENET, 4, device=device, errors="skip", shuffle=False)
    with pytest.warns(dp.DiptychWarning, match="skipped"):
        batches = list(loader)
    assert list(loader.skipped) == ["dog/5.jpg"]
    assert [(len(batch.images), len(batch.classes)) for batch in batches] == [(4, 4), (3, 3), (2, 2)]
    assert all(torch.equal(image, whole[key]) for key, image in by_key(batches).items())


def test_samples_of_unlike_sizes_are_named(photos):
    with pytest.raises(dp.UsageError, match="must be alike.*cat/"):
        list(dp.Loader(dp.folders(photos), "", 4, shuffle=False))


def test_a_world_file_counts_as_it_does_for_the_command(photos, applied):
    Path("train/cat/0.jgw").write_text("2\n0\n0\n-2\n100\n900\n")
    (batch,) = dp.Loader(["train/cat/0.jpg"], "blur sigma=6", tensors="numpy", channels_first=False)
    assert_allclose(batch.images[0], applied("train/cat/0.jpg blur sigma=6 --device cpu"))
