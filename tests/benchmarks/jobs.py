"""Whole jobs from file to file, by the real programs."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from patch_peer import milliseconds_for_patches
from rows import Array, Row
from timing import milliseconds_of, peak_mebibytes_of

TILED_DEFLATE = ["-co", "TILED=YES", "-co", "COMPRESS=DEFLATE"]


def hills(rows: int, columns: int) -> Array:
    y, x = np.ogrid[:rows, :columns]
    heights = (np.sin(x / 97) + 0.3 * np.sin(x / 23)).astype(np.float32) * np.cos(y / 71).astype(np.float32)
    return np.asarray(490 + 370 * heights + 20 * np.random.default_rng(0).random((rows, columns), np.float32))


def make_dem(path: Path, side: int, options: list[str]) -> None:
    raw = path.with_suffix(".flt")
    hills(side, side).tofile(raw)
    header = f"ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 10\nbyteorder LSBFIRST\n"
    raw.with_suffix(".hdr").write_text(header)
    subprocess.run(["gdal_translate", "-q", "-co", "NUM_THREADS=ALL_CPUS", *options, raw, path], check=True)
    raw.unlink()


def slope_difference(ours: Path, theirs: Path) -> float:
    """The largest, in degrees, within a window that spans several pages."""
    windows = []
    for path in (ours, theirs):
        raw = path.with_suffix(".flt")
        subprocess.run(
            ["gdal_translate", "-q", "-of", "EHdr", "-srcwin", "9", "9", "4000", "4000", path, raw], check=True
        )
        windows.append(np.fromfile(raw, np.float32))
    return float(np.abs(windows[0] - windows[1]).max())


def terrain_job(
    diptych: Path, folder: Path, name: str, side: int, products: list[str], codec: list[str]
) -> Iterator[Row]:
    dem = folder / "dem.tif"
    make_dem(dem, side, codec)
    options = [word.replace("-co", "--co") for word in codec or ["-co", "COMPRESS=NONE"]]
    chains = [word for product in products for word in (product, "-o", str(folder / f"{product}.tif"))]
    ours = milliseconds_of([diptych, "apply", dem, *chains, *options, "--overwrite", "--quiet"], runs=3)
    for threads in ([], ["-co", "NUM_THREADS=ALL_CPUS", "--config", "GDAL_NUM_THREADS", "ALL_CPUS"])[
        : 2 if codec else 1
    ]:
        theirs = milliseconds_of(
            *(
                ["gdaldem", p, dem, folder / f"gdal-{p}.tif", "-q", "-compute_edges", *codec, *threads]
                for p in products
            ),
            runs=1 if codec else 3,
        )
        difference = slope_difference(folder / "slope.tif", folder / "gdal-slope.tif")
        sizes = [sum((folder / f"{whose}{p}.tif").stat().st_size for p in products) for whose in ("", "gdal-")]
        print(f"{name}: our files are {sizes[0] / sizes[1]:.3f} times as large", file=sys.stderr)
        yield Row(name, ours, "gdaldem" + (", all threads" if threads else ""), theirs, difference, difference < 0.005)


def small_job(diptych: Path, folder: Path) -> Iterator[Row]:
    """A file of 1.5 MB, where starting the device is all that counts."""
    make_dem(folder / "small.tif", 620, [])
    slope = [diptych, "apply", folder / "small.tif", "slope", "-o", folder / "slope.tif", "--overwrite", "--quiet"]
    on_cpu = milliseconds_of([*slope, "--device", "cpu"], runs=5)
    yield Row("files/small", milliseconds_of(slope, runs=5), "our CPU", on_cpu)


def scaling_job(diptych: Path, folder: Path) -> Iterator[Row]:
    """Ten times the cells under one budget; the peer is ten of the small job."""
    times = []
    for side in (5000, 15811):
        make_dem(folder / "dem.tif", side, ["-co", "TILED=YES"])
        command = [diptych, "apply", folder / "dem.tif", "hillshade", "-o", folder / "shade.tif", "--overwrite"]
        command += ["--co", "COMPRESS=NONE", "--memory", "256M", "--quiet"]
        times.append(milliseconds_of(command, runs=3))
    print(f"files/scaling: {peak_mebibytes_of(command)} MiB resident under --memory 256M", file=sys.stderr)
    yield Row("files/scaling", times[1], "ten of a tenth the size", 10 * times[0])


def milliseconds_to_write(sizes: list[int], out: Path) -> float:
    out.mkdir()
    payload = memoryview(os.urandom(max(sizes)))
    start = time.perf_counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(lambda i: (out / str(i)).write_bytes(payload[: sizes[i]]), range(len(sizes))))
    return 1e3 * (time.perf_counter() - start)


def patch_job(diptych: Path, folder: Path) -> Iterator[Row]:
    images, labels, out = folder / "images", folder / "labels", folder / "patches"
    for path in (images, labels):
        path.mkdir()
    resize = ["resize", "size=240,240,155", "-o", images / "head.nii.gz", "--labels-out", labels / "head.nii.gz"]
    milliseconds_of([diptych, "apply", "sample:head", *resize, "--quiet"])
    batch = [diptych, "batch", images, "--labels-dir", labels, "--preset", "nnunet", "--count", 1000, "--format", "npy"]
    ours = milliseconds_of([*batch, "--out-dir", out / "images", "--labels-out-dir", out / "labels", "--quiet"])

    sizes = [path.stat().st_size for path in out.rglob("*.npy")]
    shutil.rmtree(out)
    yield Row("batch/nnunet", ours, "only writing, all cores", milliseconds_to_write(sizes, out))
    if importlib.util.find_spec("batchgeneratorsv2"):
        arrays = ["-o", out / "head.npy", "--labels-out", out / "labels.npy"]
        milliseconds_of([diptych, "apply", images / "head.nii.gz", "--labels", labels / "head.nii.gz", *arrays])
        theirs = milliseconds_for_patches(out / "head.npy", out / "labels.npy", 1000, out)
        yield Row("batch/nnunet", ours, "batchgeneratorsv2, all cores", theirs)
    shutil.rmtree(out)


def photograph_job(programs: Path, folder: Path, has_gpu: bool) -> Iterator[Row]:
    diptych, photos, out = programs / "diptych", folder / "photos", folder / "tensors"
    milliseconds_of([diptych, "apply", "sample:photo", "resize", "size=750,562", "-o", folder / "photo.png", "--quiet"])
    make = [diptych, "batch", folder / "photo.png", "--out-dir", photos, "--count", 10000, "--format", "jpg", "--quiet"]
    milliseconds_of([*make, "--", "crop", "size=500,375", "position=0..1,0..1", "noise", "sigma=3"])

    def milliseconds_with(*options: str) -> float:
        milliseconds = milliseconds_of(
            [diptych, "batch", photos, "--out-dir", out, "--preset", "imagenet", "--quiet", *options]
        )
        shutil.rmtree(out)
        return milliseconds

    ours = milliseconds_with()
    if has_gpu:
        decoded = milliseconds_with("--decoder", "gpu")
        yield Row("batch/imagenet-nvjpeg", decoded, "our CPU", milliseconds_with("--device", "cpu"))
        writing = milliseconds_to_write([224 * 224 * 12 + 128] * 10000, out)
        yield Row("batch/imagenet-nvjpeg", decoded, "only writing, all cores", writing)
        shutil.rmtree(out)
    decoding = subprocess.check_output([programs / "peer-benchmarks", "libjpeg", photos])
    yield Row("batch/imagenet", ours, "only decoding, all cores", float(decoding))


def measure(programs: Path, folder: Path, pattern: str) -> Iterator[Row]:
    diptych = programs / "diptych"
    devices = json.loads(subprocess.check_output([diptych, "devices", "--json"]))["devices"]
    has_gpu, has_gdal = len(devices) > 1, bool(shutil.which("gdaldem"))
    products = ["slope", "aspect", "hillshade"]
    for name, possible, rows in (
        ("files/slope", has_gdal, terrain_job(diptych, folder, "files/slope", 8192, ["slope"], [])),
        ("files/small", has_gdal and has_gpu, small_job(diptych, folder)),
        ("files/scaling", has_gdal, scaling_job(diptych, folder)),
        (
            "files/terrain",
            has_gdal and has_gpu,
            terrain_job(diptych, folder, "files/terrain", 16384, products, TILED_DEFLATE),
        ),
        ("batch/nnunet", has_gpu, patch_job(diptych, folder)),
        ("batch/imagenet", True, photograph_job(programs, folder, has_gpu)),
    ):
        if possible and re.search(pattern, name):
            yield from rows
