"""Jobs at one and at ten times the size, by the real program. The peer is ten of the small job."""

import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from jobs import hills
from rows import Row
from timing import milliseconds_of

Words = list[str | Path]


def write_dem(path: Path, rows: int, columns: int, left: int = 0, top: int = 0) -> Path:
    hills(rows, columns).tofile(path)
    place = f"xllcorner {10 * left}\nyllcorner {-10 * top}\ncellsize 10"
    path.with_suffix(".hdr").write_text(f"ncols {columns}\nnrows {rows}\n{place}\nbyteorder LSBFIRST\n")
    return path


def mosaic(folder: Path, times: int) -> Words:
    (folder / "tiles").mkdir()
    for tile in range(100 * times):
        write_dem(folder / f"tiles/{tile}.flt", 32, 32, 32 * (tile % 20), 32 * (tile // 20))
    return ["batch", folder / "tiles", "--mosaic", "--out-dir", folder / "out", "--format", "tif", "--", "slope"]


def frames(folder: Path, times: int) -> Words:
    header = f"NRRD0004\ntype: short\ndimension: 4\nsizes: 64 64 36 {40 * times}\nkinds: domain domain domain time\n"
    values = np.random.default_rng(0).integers(0, 999, 64 * 64 * 36 * 40 * times, np.int16)
    (folder / "series.nrrd").write_bytes(f"{header}endian: little\nencoding: raw\n\n".encode() + values.tobytes())
    return ["stats", folder / "series.nrrd", "-o", folder / "out.csv"]


def on_picture(folder: Path, side: int, steps: list[str]) -> Words:
    np.save(folder / "in.npy", hills(side, side))
    return ["apply", folder / "in.npy", *steps, "-o", folder / "out.npy"]


def strips(folder: Path, times: int) -> Words:
    source = write_dem(folder / "dem.flt", 1000, 10000 * times)
    subprocess.run(["gdal_translate", "-q", "-co", "COMPRESS=DEFLATE", source, folder / "dem.tif"], check=True)
    return ["apply", folder / "dem.tif", "hillshade", "-o", folder / "out.tif", "--memory", "64M"]


JOBS: dict[str, Callable[[Path, int], Words]] = {
    "growth/mosaic": mosaic,
    "growth/frames": frames,
    "growth/chain": lambda folder, times: on_picture(folder, 1500, ["blur", "sigma=2"] * 4 * times),
    "growth/blur": lambda folder, times: on_picture(folder, 3200, ["blur", f"sigma={10 * times}"]),
    "growth/strips": strips,
}


def measure(programs: Path, scratch: Path, pattern: str) -> Iterator[Row]:
    for name, job in JOBS.items():
        if not re.search(pattern, name):
            continue
        milliseconds = []
        for times in (1, 10):
            folder = scratch / "growth"
            folder.mkdir()
            command, *words = job(folder, times)
            milliseconds.append(
                milliseconds_of([programs / "diptych", command, "--overwrite", "--quiet", *words], runs=3)
            )
            shutil.rmtree(folder)
        yield Row(name, milliseconds[1], "ten of a tenth the size", 10 * milliseconds[0])
