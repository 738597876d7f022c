import pickle

import diptych as dp
import numpy as np
import PIL.Image
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("sample:photo", "rotate angle=-30..30 hue angle=40 blur sigma=2"),
        ("sample:head", "rotate z=-30..30 elastic normalize"),
        ("sample:terrain", "slope"),
        ("sample:terrain", "hillshade"),
        ("sample:photoacoustic", "select frames=0 remove-mean ubp-filter backproject speed=1480"),
    ],
)
def test_values_are_the_commands_bit_for_bit(applied, device, name, steps):
    ours = dp.Recipe(steps)(dp.read(name), seed=7, sample=3, device=device).numpy()
    theirs = applied(f"{name} {steps} --seed 7 --sample 3 --device {device}")
    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
    assert ours.tobytes() == theirs.tobytes()


def test_labels_records_and_files_are_the_commands(command, device):
    out = dp.Recipe("rotate z=-30..30 crop size=64")(dp.read("sample:head"), seed=2, device=device)
    outputs = "-o a.nii.gz --labels-out labels.npy --record record.json"
    command(f"apply sample:head rotate z=-30..30 crop size=64 --seed 2 --device {device} {outputs}")
    assert_array_equal(out.labels.numpy(), np.load("labels.npy"))
    assert out.record == dp.Recipe.load("record.json")
    out.write("b.nii.gz")
    assert_array_equal(dp.read("b.nii.gz"), dp.read("a.nii.gz"))
    assert_array_equal(dp.read("b.nii.gz").affine, dp.read("a.nii.gz").affine)
    with pytest.raises(dp.Error, match="exists"):
        out.write("b.nii.gz")


@pytest.mark.parametrize(
    "index", [5, -1, np.s_[10:20], np.s_[::-3, 4], np.s_[..., 1], np.s_[3:3], np.s_[30:4:-7, 2::5, :2]]
)
def test_an_index_picks_what_numpy_does(device, index):
    values = np.random.default_rng(0).random((40, 30, 3), np.float32)
    assert_array_equal(dp.Recipe("flip axes=x")(values, device=device)[index], values[:, ::-1][index])


def test_only_the_part_that_is_asked_for_is_computed():
    vast = dp.Recipe("resize size=400000,400000")(np.full((2, 2), 7, np.uint8), device="cpu")
    assert vast[200000, 5:8].tolist() == [7, 7, 7]


def test_spacing_and_origin_are_in_x_y_z_order(device):
    heights = np.tile(np.arange(6, dtype=np.float32) * 10, (4, 1))
    dem = dp.Image(heights, kind="elevation", spacing=(10, 20), origin=(500000, 4000000), crs="EPSG:32610")
    slope = dp.Recipe("slope")(dem, device=device)
    assert_allclose(slope, 45, atol=1e-4)
    slope.write("slope.tif")
    with pytest.importorskip("rasterio").open("slope.tif") as file:
        assert (file.crs.to_epsg(), tuple(file.bounds)) == (32610, (500000, 3999920, 500060, 4000000))


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "int64", "float16", "bfloat16", "float64", "bool"])
def test_any_type_and_order_of_axes_is_taken(device, dtype):
    tensor = torch.arange(2 * 6 * 7 * 8).reshape(2, 6, 7, 8).remainder(100).to(device, getattr(torch, dtype))
    out = dp.Recipe("flip axes=z")(dp.Image(tensor[..., ::2], axes="czyx"), device=device)
    assert out.axes == "zyxc"
    assert torch.equal(torch.from_dlpack(out).double(), tensor[..., ::2].flip(1).permute(1, 2, 3, 0).double())


def test_what_cannot_be_held_is_refused():
    with pytest.raises(dp.UsageError, match="32 bits"):
        dp.Image(np.full((2, 2), 2**40)).numpy()
    with pytest.raises(dp.UsageError, match="type"):
        dp.Image(np.zeros((2, 2), np.complex64))
    with pytest.raises(TypeError, match="mask"):
        dp.Image(np.ma.masked_equal([[1, 2]], 1))
    assert dp.Image(np.array([[1, 258]], ">u2")).numpy().tolist() == [[1, 258]]


def test_an_array_that_has_changed_is_not_answered_from_a_cache(device):
    values = torch.arange(64.0, device=device).reshape(8, 8)
    out = dp.Recipe("blur sigma=0 normalize std=1")(values)
    assert out[0, 0] == -31.5
    values *= 2
    assert out[0, 0] == -63


def test_a_result_is_an_input_with_the_values_of_its_file(command, applied, device):
    command(f"apply sample:photo rotate angle=10 -o turned.png --device {device}")
    turned = dp.Recipe("rotate angle=10")("sample:photo", device=device)
    assert_array_equal(dp.Recipe("blur")(turned), applied(f"turned.png blur --device {device}"))


def test_layers_and_labels_may_be_arrays(device):
    new, old = np.random.default_rng(0).random((2, 9, 11), np.float32)
    assert_array_equal(dp.Recipe("formula value='v - old'")(new, layers={"old": old}, device=device), new - old)
    labels = torch.arange(6 * 7 * 8).reshape(6, 7, 8) % 5
    image = dp.Image(np.zeros((6, 7, 8)), labels=labels, spacing=(1, 2, 3))
    assert_array_equal(dp.Recipe("flip axes=y")(image, device=device).labels, labels.flip(1))


def test_recipes_and_images_of_files_pickle_small():
    out = dp.Recipe.preset("imagenet")(dp.read("sample:photo"), seed=5)
    expected = out.numpy()
    assert len(pickle.dumps(out)) < 3000
    assert_array_equal(pickle.loads(pickle.dumps(out)), expected)
    assert pickle.loads(pickle.dumps(out.record)) == out.record


def test_errors_are_exceptions_and_warnings_are_warnings():
    with pytest.raises(dp.UsageError, match="Did you mean 'rotate'"):
        dp.Recipe("rotat")
    with pytest.raises(OSError, match="absent.png"):
        dp.read("absent.png")
    with pytest.raises(ValueError, match="elevation"):
        dp.Recipe("slope")("sample:photo")
    with pytest.raises(TypeError, match="nodata"):
        dp.read("sample:photo", no_data=3)
    with pytest.warns(dp.DiptychWarning, match="diagonal") as caught:
        dp.Recipe("crop size=8 position=0..1")("sample:photo").numpy()
    assert caught[0].filename == __file__


def test_a_recipe_is_changed_by_copying():
    recipe = dp.Recipe("crop size=8") + dp.Recipe("blur")
    assert str(recipe.set({"crop.size": (4, 2)})) == "crop size=4,2 blur"
    assert str(recipe) == "crop size=8 blur"
    assert repr(recipe.set(border="wrap")) == "Recipe('crop size=8 blur', border='wrap')"
    with pytest.warns(dp.DiptychWarning, match="border"):
        recipe + recipe.set(border="wrap")


def test_a_notebook_shows_a_picture(tmp_path):
    orange = np.full((40, 80, 3), (250, 120, 10), np.uint8)
    (tmp_path / "shown.png").write_bytes(dp.Image(orange)._repr_png_())
    shown = PIL.Image.open("shown.png")
    assert shown.getpixel((shown.width // 2, shown.height // 2)) == (250, 120, 10, 255)


def test_labels_have_their_images_axes():
    values = np.random.default_rng(0).random((6, 7, 8, 2), np.float32)
    image = dp.Image(values, axes="xyzc", labels=values[..., 0] > 0.5)
    assert_array_equal(image.labels, image[..., 0] > 0.5)
    (batch,) = dp.Loader([values], axes="xyzc", labels=[values[..., 0] > 0.5], tensors="numpy")
    assert_array_equal(batch.labels[0], image.labels)


def test_imagenet_takes_wide_integers_as_levels():
    levels = np.full((8, 8, 3), 200)
    with pytest.warns(dp.DiptychWarning, match="levels up to 255"):
        assert_allclose(dp.Recipe.preset("imagenet")(levels)[0, 0, 0], (200 / 255 - 0.485) / 0.229, atol=1e-5)


def test_bare_traces_are_described_by_keywords(tmp_path):
    traces = np.zeros((2, 16, 200), np.float32)
    traces[..., 60], traces[..., 64] = 1, -1
    np.save(tmp_path / "ring.npy", traces)
    scan = {"detectors": "ring:6", "sampling_rate": 20e6, "delay": 0.9, "wavelengths": np.array([750, 850])}
    steps = dp.Recipe("reconstruct speed=1500 pixels=21")
    read, given = steps(dp.read(tmp_path / "ring.npy", **scan)), steps(dp.Image(traces, **scan))
    assert read.shape == (1, 2, 1, 21, 21)
    assert np.array_equal(read.numpy(), given.numpy())
    assert np.argmax(read.numpy()[0, 0]) == 21 * 21 // 2
    assert read.remarks[0].endswith("at 750 nm")
