"""Lets pip build Diptych from its sources, by way of `./run wheel`."""

import shutil
import subprocess
import sys
from pathlib import Path


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    if sys.version_info < (3, 12):  # noqa: UP036
        sys.exit("Diptych needs Python 3.12 or later.")
    if not any(map(shutil.which, ("micromamba", "mamba", "conda"))):
        sys.exit("Building Diptych needs micromamba, mamba or conda on PATH, to fetch its compilers and libraries.")
    run = Path(__file__).parent.parent / "run"
    # pip hides the installed packages from Python by these, and would hide the build's own from it too.
    command = ["env", "-u", "PYTHONPATH", "-u", "PYTHONNOUSERSITE", str(run), "wheel", wheel_directory]
    return Path(subprocess.check_output(command, text=True).splitlines()[-1]).name
