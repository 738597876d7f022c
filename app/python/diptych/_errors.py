"""What can go wrong. The texts are those of the command, so a keyword such as `nodata=` appears as `--nodata`."""

import warnings
from pathlib import Path


class Error(Exception):
    """The base of Diptych's errors."""


class UsageError(Error, ValueError):
    """A wrong recipe, parameter or option."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class DeviceError(Error, RuntimeError):
    """A device is missing, or has failed."""


class OutOfMemoryError(Error, MemoryError):
    """A device has too little memory."""


class DiptychWarning(UserWarning):
    """Something was done, but perhaps not what was meant."""


def warn(text: str) -> None:
    warnings.warn(text, DiptychWarning, skip_file_prefixes=(str(Path(__file__).parent),))
