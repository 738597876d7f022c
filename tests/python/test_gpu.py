import io

import diptych as dp
import numpy as np
import PIL.Image
import pytest
import torch

LONG_KERNEL_CYCLES = 40_000_000


def test_a_consumer_behind_a_long_kernel_sees_no_torn_batch(gpu):
    items = torch.arange(96.0, device=gpu)[:, None, None].expand(96, 256, 256).contiguous()
    own, seen = torch.cuda.Stream(), []
    for batch in dp.Loader(items, "flip axes=x", 4, device=gpu, shuffle=False, prefetch=1, threads=2):
        with torch.cuda.stream(own):
            torch.cuda._sleep(LONG_KERNEL_CYCLES)
            seen.append(torch.stack(batch.images.flatten(1).aminmax(dim=1)))
    torch.cuda.synchronize()
    assert torch.cat(seen, 1).tolist() == [list(range(96))] * 2


def test_an_input_behind_a_long_kernel_is_waited_for(gpu):
    values = torch.zeros(512, 512, device=gpu)
    out = dp.Recipe("brightness factor=2")(values)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10 * LONG_KERNEL_CYCLES)
        values += 3
        assert out.numpy().min() == 6


@pytest.mark.parametrize("library", ["cupy", "jax"])
def test_other_libraries_give_and_take_arrays(gpu, library, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    arrays = pytest.importorskip("jax.numpy" if library == "jax" else library)
    values = arrays.arange(2 * 6 * 7, dtype="float32").reshape(2, 6, 7)
    assert (arrays.from_dlpack(dp.Recipe("flip axes=x")(dp.Image(values, axes="zyx"))) == values[..., ::-1]).all()
    options = {"classes": [4, 5], "boxes": [[[0, 0, 1, 1]], []], "shuffle": False}
    (batch,) = dp.Loader(values, "flip axes=x", 2, tensors=library, device=gpu, **options)
    assert (batch.images[:, 0] == values[..., ::-1]).all()
    assert (batch.classes.tolist(), batch.boxes[0].tolist()) == ([4, 5], [[6, 0, 7, 1]])


def test_nvjpeg_is_close_to_libjpeg_which_takes_the_rest(gpu, photos):
    picture, files = PIL.Image.open("train/cat/1.jpg"), []
    turned = PIL.Image.Exif()
    turned[274] = 3
    for mode, options in [("RGB", {"subsampling": each}) for each in range(3)] + [
        ("RGB", {"progressive": True}),
        ("RGB", {"exif": turned}),
        ("L", {}),
        ("CMYK", {}),
    ]:
        picture.convert(mode).save(file := io.BytesIO(), "jpeg", quality=92, **options)
        files.append(file.getvalue())
    ours, theirs = (
        next(iter(dp.Loader(files, "channels to=rgb", 7, device=gpu, decoder=decoder, shuffle=False))).images.float()
        for decoder in ("gpu", "cpu")
    )
    apart = (ours - theirs).abs().flatten(1).mean(1).tolist()
    assert 0 < max(apart[:3]) < 1.5
    assert apart[3:] == [0] * 4


def test_batch_decodes_on_the_gpu_as_the_loader_does(gpu, photos, command):
    command("batch train --preset imagenet --decoder gpu --out-dir out --layout chw")
    for batch in dp.Loader(dp.folders(photos), dp.Recipe.preset("imagenet"), 4, device=gpu):
        for key, image in zip(batch.keys, batch.images.cpu(), strict=True):
            assert np.array_equal(image, np.load(f"out/{key[:-4]}.npy"))
