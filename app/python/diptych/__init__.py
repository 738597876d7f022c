"""Diptych's recipes on arrays and in training loops, with the values that the window and the command give."""

from . import _core
from ._batch import Batch
from ._dask import to_dask
from ._errors import DeviceError, DiptychWarning, Error, FileError, OutOfMemoryError, UsageError
from ._image import Image, read
from ._loader import Loader
from ._recipe import Recipe
from ._sources import Source, coco, folders, lmdb, nnunet, tars, yolo
from ._window import show

__version__: str = _core.version
__all__ = [
    "Batch",
    "DeviceError",
    "DiptychWarning",
    "Error",
    "FileError",
    "Image",
    "Loader",
    "OutOfMemoryError",
    "Recipe",
    "Source",
    "UsageError",
    "coco",
    "folders",
    "lmdb",
    "nnunet",
    "read",
    "show",
    "tars",
    "to_dask",
    "yolo",
]
