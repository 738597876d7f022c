"""From a slider's move to the frame, in the real window. It needs a display."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from rows import Row
from timing import milliseconds_of

# By the parameter that is dragged: the sample, the size and file that it is given first, and the steps.
DRAGS = {
    "azimuth": ("sample:terrain", "16384,16384", "dem.tif", "hillshade"),
    "strength": ("sample:head", "256,256,256", "head.nii", "elastic"),
    "a": ("sample:terrain", "8192,8192", "heights.tif", "formula value=where(v>a,v-a,0) a=1500"),
    "low": ("sample:head", "512,512,512", "large-head.nii", "threshold low=300"),
    "area": ("sample:terrain", "4096,4096", "rivers.tif", "streams"),
    "at": ("sample:terrain", "4096,4096", "rivers.tif", "catchment snap=150"),
    "speed": ("sample:photoacoustic", "", "", "patato-preprocess backproject speed=1500"),
    "regularization": ("sample:photoacoustic", "", "", "reconstruct speed=1536"),
}


def measure(programs: Path, folder: Path, pattern: str) -> Iterator[Row]:
    """Gives the 95th percentile of the time to the first RGBA frame."""
    for parameter, (source, size, file, steps) in DRAGS.items():
        name = f"window/{parameter}"
        if not re.search(pattern, name):
            continue
        if not os.environ.get("DISPLAY"):
            print(f"{name}: skipped, there is no display", file=sys.stderr)
            continue
        if size:
            resize = [programs / "diptych", "apply", source, "resize", f"size={size}", "-o", folder / file]
            milliseconds_of([*resize, "--overwrite", "--quiet"])
        drag = [str(programs / "window-benchmark"), parameter, str(folder / file) if size else source, *steps.split()]
        report = subprocess.check_output(drag, text=True)
        print(report, end="", file=sys.stderr)
        yield Row(name, float(re.findall(r"95th percentile +(\S+)", report)[0]), "none", 0)
