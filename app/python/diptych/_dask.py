from typing import Any

from ._image import Image


class _Chunks:
    """An image whose facts are known without opening it."""

    def __init__(self, image: Image) -> None:
        self._image = Image._of(image._origin.settled())
        self.shape, self.dtype, self.ndim = image.shape, image.dtype, image.ndim

    def __getitem__(self, index: Any) -> Any:
        return self._image[index]


def to_dask(image: Image, chunks: Any = None) -> Any:
    """A Dask array whose chunks the workers compute, each on its own device, from files that they can all read.

    Statistics of the whole are found here, once. A chunk is by default 2048 cells square, or 256 cubed.
    """
    import dask.array
    import numpy as np

    side = 256 if "z" in image.axes else 2048
    sides = tuple(side if axis in "zyx" else -1 if axis == "c" else 1 for axis in image.axes)
    meta = np.empty((0,) * image.ndim, image.dtype)
    from_array: Any = dask.array.from_array
    return from_array(_Chunks(image), chunks=chunks or sides, name=False, fancy=False, meta=meta)
