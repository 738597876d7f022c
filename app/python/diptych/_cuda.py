"""Finds the libraries that the extra `cuda` installs, which lie where the system does not look."""

import ctypes
import functools
import sys
from pathlib import Path

from . import _core


def library_folders() -> list[Path]:
    return [folder for entry in sys.path if (folder := Path(entry, "nvidia/cu13/lib")).is_dir()]


@functools.cache
def _load(pattern: str) -> None:
    for folder in library_folders():
        for library in sorted(folder.glob(pattern)):
            ctypes.CDLL(str(library))
            return


def device_named(name: object, library: str) -> str:
    """As "cpu" or "cuda:N". For a GPU, it loads one of NVIDIA's libraries if a wheel has brought that."""
    device = _core.device_named(str(name))
    if device != "cpu":
        _load(f"lib{library}.so.*")
    return device
