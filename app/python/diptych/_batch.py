from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core
from ._image import Image, as_labels
from ._options import PathLike
from ._origins import Array, Labelled
from ._window import as_files

if TYPE_CHECKING:
    from ._loader import Loader
    from ._recipe import Recipe


@dataclass(frozen=True, eq=False)
class Batch:
    """Its tensors are its holder's: they are complete, and are never reused while anything refers to them."""

    images: Any
    labels: Any
    classes: Any
    #: One table for each sample.
    boxes: list[Any] | None
    points: list[Any] | None
    #: The items' places in the source, and their sample numbers.
    indices: list[int]
    samples: list[int]
    #: True for a sample that another rank has too, and that only evens out their shares.
    repeats: list[bool]
    _loader: Loader = field(repr=False)

    def __len__(self) -> int:
        return len(self.indices)

    @property
    def keys(self) -> list[str]:
        return [self._loader.source._items.key(index) for index in self.indices]

    def recipe(self, sample: int) -> Recipe:
        """The one that makes a sample of this batch again from its item."""
        return self._loader.recipe.set(key=self.keys[sample], sample=self.samples[sample])

    def save(self, sample: int, path: PathLike, *, overwrite: bool = False) -> None:
        """Writes a workspace that shows a sample in the window. An item that is no file is written beside it."""
        loader, index, stem = self._loader, self.indices[sample], Path(path).with_suffix("")
        (name, labels), words = loader.source._items.names(index), loader._words
        value = loader.source._value(index)
        if isinstance(value, bytes):
            with open(name := os.path.abspath(f"{stem}-input"), "wb" if overwrite else "xb") as file:
                file.write(value)
        elif value is not None:
            origin = value._origin if isinstance(value, Image) else Array(value, words, loader._axes)
            if index in loader.source._labels:
                origin = Labelled(origin, as_labels(loader.source._labels[index], loader._axes))
            name, labels, words = as_files(Image._of(origin), f"{stem}-input", overwrite)
        layers = {key: as_files(layer, f"{stem}-{key}", overwrite)[::2] for key, layer in loader._layers.items()}
        _core.save_workspace(os.fspath(path), name, labels, words, layers, self.recipe(sample)._core, overwrite)
