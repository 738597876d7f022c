from __future__ import annotations

import operator
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arrays import CUDA, axes_of_labels, is_array, warn_if_channels_seem_first
from ._cuda import device_named
from ._options import PathLike, Reading, Writing, anchored, words_of
from ._origins import Array, File, Labelled, LabelsOf, Origin

if TYPE_CHECKING:
    from ._recipe import Recipe


class Image:
    """A picture, volume, map or scan. Its array has the axes of a `.npy`; lengths are in x, y, z order.

    The constructor takes any array that speaks DLPack, and does not copy it. `axes` names them with the letters
    "twzyxc" where a guess would not do. `origin` is the centre of the first cell, or a map's north-western corner.
    """

    def __init__(
        self,
        array: Any,
        *,
        labels: Image | PathLike | Any = None,
        spacing: Sequence[float] = (),
        origin: Sequence[float] = (),
        axes: str = "",
        **options: Unpack[Reading],
    ) -> None:
        if not is_array(array) or isinstance(array, Image):
            raise TypeError(f"an Image is made of an array, not of a {type(array).__name__}; read() opens files")
        words = words_of(options, Reading)
        warn_if_channels_seem_first(tuple(array.shape), words, axes)
        values = Array(array, words, axes, spacing, origin)
        values.layout = options.get("layout")
        self._origin: Origin = values if labels is None else Labelled(values, as_labels(labels, axes))
        self._origin.inputs().warn()

    @classmethod
    def _of(cls, origin: Origin) -> Self:
        image = cls.__new__(cls)
        image._origin = origin
        return image

    def _fact(self, name: str) -> Any:
        return self._origin.result().describe(self._origin.is_labels)[name]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._fact("shape"))

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(str(self._fact("dtype")))

    @property
    def axes(self) -> str:
        """A letter for each of the array's: t frames, w wavelengths, z, y, x, c channels."""
        return str(self._fact("axes"))

    @property
    def kind(self) -> str:
        return str(self._fact("kind"))

    @property
    def spacing(self) -> tuple[float, ...]:
        return tuple(self._fact("spacing"))

    @property
    def affine(self) -> NDArray[np.float64]:
        """From a cell's (x, y, z, 1) to its centre in the world; a patient's is ITK's LPS."""
        return np.array([*self._fact("affine"), [0, 0, 0, 1]], np.float64)

    @property
    def crs(self) -> str | None:
        """As WKT."""
        return str(self._fact("crs")) or None

    @property
    def unit(self) -> str:
        return str(self._fact("unit"))

    @property
    def nodata(self) -> float | None:
        """What marks it among integers. Among reals it is NaN."""
        mark: float | None = self._fact("nodata")
        return mark

    @property
    def device(self) -> str:
        return device_named(self._origin.device or "cpu", "cufft")

    @property
    def labels(self) -> Image:
        """The label map that has moved with it."""
        if not self._origin.has_labels():
            raise AttributeError("the image has no labels")
        return Image._of(LabelsOf(self._origin))

    @property
    def record(self) -> Recipe:
        """The recipe that made it, with every draw filled in."""
        from ._recipe import Recipe

        return Recipe._of(self._origin.result().record)

    @property
    def findings(self) -> dict[str, float]:
        """The values that steps searched for, such as `speed=auto`."""
        return self._origin.result().findings

    @property
    def remarks(self) -> list[str]:
        """What steps measured on the way, such as a reconstruction's residual."""
        return self._origin.result().remarks

    def numpy(self) -> NDArray[Any]:
        return np.asarray(self._origin.result().fetch(self._origin.is_labels, [], False))

    def write(self, path: PathLike, **options: Unpack[Writing]) -> None:
        """Page by page, in the format that the extension names."""
        words = words_of({"layout": self._origin.layout, **options}, Writing)
        words += words_of({"memory": self._origin.memory})
        self._origin.result().write(self._origin.is_labels, os.fspath(path), words)

    def __getitem__(self, index: Any) -> NDArray[Any]:
        """Computes only the part that integers and slices pick."""
        result, is_labels = self._origin.result(), self._origin.is_labels
        facts = result.describe(is_labels)
        bounds: list[tuple[int, int]] = []
        within: list[int | slice] = []
        for part, size, axis in zip(_each_axis(index, len(facts["shape"])), facts["shape"], facts["axes"], strict=True):
            cells = range(size)[part]
            ends = [cells] if isinstance(cells, int) else [*cells[:1], *cells[-1:]]
            bounds.append((min(ends), max(ends) + 1) if ends else (0, 1))
            rest = 0 if isinstance(cells, int) else slice(None if ends else 0, None if ends else 0, cells.step)
            within.append(part if axis == "c" else rest)
        return np.asarray(result.fetch(is_labels, bounds, False))[tuple(within)]

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an Image's values are computed, so they cannot be had without a copy")
        return np.asarray(self.numpy(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        kind, _, index = self.device.partition(":")
        return (1, 0) if kind == "cpu" else (CUDA, int(index))

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """The values are complete when this returns, so they suit any stream."""
        on_device = dl_device is None or tuple(dl_device) == self.__dlpack_device__()
        if dl_device and not on_device and tuple(dl_device) != (1, 0):
            raise BufferError(f"the image is computed on {self.device}")
        lent = self._origin.result().fetch(self._origin.is_labels, [], on_device)
        return lent.__dlpack__(max_version=max_version)

    def __repr__(self) -> str:
        facts = self._origin.result().describe(self._origin.is_labels)
        sizes = ", ".join(f"{axis}={size}" for axis, size in zip(facts["axes"], facts["shape"], strict=True))
        return f"<Image: {facts['kind']}, {sizes}, {facts['dtype']}>"

    def _repr_png_(self) -> bytes:
        pixels = np.asarray(self._origin.result().thumbnail(self._origin.is_labels, 512))
        with tempfile.TemporaryDirectory() as folder:
            Image(pixels).write(path := Path(folder, "picture.png"))
            return path.read_bytes()


def _each_axis(index: Any, rank: int) -> list[int | slice]:
    parts = list(index) if isinstance(index, tuple) else [index]
    gap = next((place for place, part in enumerate(parts) if part is Ellipsis), len(parts))
    before, after = parts[:gap], parts[gap + 1 :]
    if len(before) + len(after) > rank:
        raise IndexError(f"too many indices for an image of {rank} axes")
    whole = [slice(None)] * (rank - len(before) - len(after))
    return [part if isinstance(part, slice) else operator.index(part) for part in (*before, *whole, *after)]


def read(
    name: PathLike,
    *,
    labels: Image | PathLike | Any = None,
    align_labels: bool = False,
    memory: str | None = None,
    **options: Unpack[Reading],
) -> Image:
    """Opens anything that the command does. Only its header is read for now."""
    labels_name = anchored(labels) if isinstance(labels, str | os.PathLike) else ""
    if "detectors" in options:
        options["detectors"] = anchored(options["detectors"])
    if "impulse_response" in options:
        options["impulse_response"] = anchored(options["impulse_response"])
    file = File(anchored(name), labels_name, words_of(options, Reading) + words_of({"memory": memory}))
    file.memory, file.layout = memory, options.get("layout")
    origin = file if labels is None or labels_name else Labelled(file, as_labels(labels))
    origin.aligns_labels = align_labels
    origin.inputs().warn()
    return Image._of(origin)


def as_image(value: Image | PathLike | Any) -> Image:
    if isinstance(value, Image):
        return value
    return read(value) if isinstance(value, str | os.PathLike) else Image(value)


def as_labels(value: Image | PathLike | Any, image_axes: str = "") -> Origin:
    if isinstance(value, Image):
        return value._origin
    if isinstance(value, str | os.PathLike):
        return read(value, kind="labels")._origin
    return Image(value, kind="labels", axes=axes_of_labels(image_axes, value.ndim))._origin
