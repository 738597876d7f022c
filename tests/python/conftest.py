import functools
import shlex
import subprocess

import diptych as dp
import numpy as np
import PIL.Image
import pytest


@functools.cache
def why_no_gpu():
    try:
        dp.Loader([np.zeros((2, 2))], device="cuda:0", decoder="cpu")
    except dp.DeviceError as error:
        return str(error)
    return ""


@pytest.fixture
def gpu():
    if why_no_gpu():
        pytest.skip(why_no_gpu())
    return "cuda:0"


@pytest.fixture(params=["cpu", "gpu"])
def device(request):
    return "cpu" if request.param == "cpu" else request.getfixturevalue("gpu")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    def run(words, status=0):
        ended = subprocess.run(["diptych", *shlex.split(words)], capture_output=True, text=True, check=False)
        assert ended.returncode == status, ended.stderr
        return ended.stdout + ended.stderr

    return run


@pytest.fixture
def applied(command):
    def run(words):
        command(f"apply {words} -o applied.npy --overwrite")
        return np.load("applied.npy")

    return run


@pytest.fixture
def photos(tmp_path):
    """Ten smooth JPEGs of several sizes in train/cat and train/dog."""
    rng = np.random.default_rng(0)
    for number in range(10):
        folder = tmp_path / "train" / ("cat" if number < 4 else "dog")
        folder.mkdir(parents=True, exist_ok=True)
        coarse = PIL.Image.fromarray(rng.integers(0, 256, (6, 8, 3), np.uint8))
        coarse.resize((300 + 7 * number, 260), PIL.Image.BICUBIC).save(folder / f"{number}.jpg", quality=92)
    return "train"
