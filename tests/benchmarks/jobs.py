"""Whole jobs from file to file, by the real programs."""

import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rows import Array, Row

TILED_DEFLATE = ["-co", "TILED=YES", "-co", "COMPRESS=DEFLATE"]


def milliseconds_of(*commands: list[str | Path], runs: int = 1) -> float:
    """The quickest of some runs of the commands, one after another."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        for command in commands:
            subprocess.run(command, check=True)
        times.append(1e3 * (time.perf_counter() - start))
    return min(times)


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
        yield Row(name, ours, "gdaldem" + (", all threads" if threads else ""), theirs, difference, difference < 0.005)


def measure(programs: Path, folder: Path, pattern: str) -> Iterator[Row]:
    diptych = programs / "diptych"
    has_gpu = "cuda" in json.dumps(json.loads(subprocess.check_output([diptych, "devices", "--json"]))["devices"])
    if not shutil.which("gdaldem"):
        return
    if re.search(pattern, "files/slope"):
        yield from terrain_job(diptych, folder, "files/slope", 8192, ["slope"], [])
    if has_gpu and re.search(pattern, "files/terrain"):
        yield from terrain_job(diptych, folder, "files/terrain", 16384, ["slope", "aspect", "hillshade"], TILED_DEFLATE)
