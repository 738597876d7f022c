"""The items of a loader. Their keys are those that `diptych batch` gives the same files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, overload

import numpy as np

from . import _core
from ._arrays import axes_of_labels, exported, is_array, warn_if_channels_seem_first
from ._errors import FileError, UsageError
from ._image import Image, as_labels, read
from ._options import PathLike, anchored

type Given = list[tuple[_core.Inputs, list[int]]]


class Source:
    """Items with what is known of them. Slices, indices and masks pick some, as for a split.

    `items` are paths, the bytes of files, arrays or images; or one array whose first axis counts them. A path is its
    own key, and any other item's is its index. `labels` are label maps. `boxes` has rows of a low and a high corner for
    each item, and `points` rows of a position, in x, y, z order; further columns are carried along.
    """

    #: The name of each class, if they come from folders.
    class_names: list[str]

    def __init__(
        self,
        items: Source | Iterable[Any],
        *,
        keys: Sequence[str] | None = None,
        classes: Sequence[int] | Any = None,
        labels: Sequence[Any] | Any = None,
        boxes: Sequence[Any] | None = None,
        points: Sequence[Any] | None = None,
    ) -> None:
        self._items = _core.Items()
        self._values: dict[int, Any] = {}
        self._labels: dict[int, Any] = {}
        self._stack: Any = None
        self._columns: dict[str, int] = {}
        self.class_names = []
        if isinstance(items, Source):
            self.__dict__ |= items[:].__dict__
        elif isinstance(items, str | bytes | os.PathLike | Image):
            raise TypeError("give a sequence of items, or a source such as diptych.folders(path)")
        else:
            self._add(items)
        for name, values in {
            "keys": keys,
            "classes": classes,
            "labels": labels,
            "boxes": boxes,
            "points": points,
        }.items():
            if values is not None and len(values) != len(self):
                raise UsageError(f"there are {len(values)} {name} for {len(self)} items.")
        for index, key in enumerate(keys or ()):
            self._items.set_key(index, os.fsencode(key))
        if classes is not None:
            for index, number in enumerate(classes.tolist() if hasattr(classes, "tolist") else classes):
                if number != int(number):
                    raise UsageError(f"a class is a whole number, not {number!r}.")
                self._items.set_class(index, int(number))
        if labels is not None:
            self._add_labels(labels)
        if boxes is not None or points is not None:
            for index in range(len(self)):
                self._items.annotate(index, self._rows("boxes", boxes, index), self._rows("points", points, index))

    def _add(self, items: Any) -> None:
        if is_array(items):
            self._stack = items
            for index in range(len(items)):
                self._items.append(b"%d" % index, b"", None)
            return
        for index, item in enumerate(items):
            if isinstance(item, str | os.PathLike):
                self._items.append(os.fsencode(item), os.fsencode(anchored(item)), None)
            elif isinstance(item, bytes | bytearray | memoryview):
                self._items.append(b"%d" % index, b"", bytes(item))
                self._values[index] = bytes(item)
            elif is_array(item):
                self._items.append(b"%d" % index, b"", None)
                self._values[index] = item
            else:
                raise TypeError(f"item {index} is {type(item)}, and no path, bytes, array or diptych.Image")

    def _add_labels(self, labels: Any) -> None:
        for index, each in enumerate(labels):
            if self._items.names(index)[0] and isinstance(each, str | os.PathLike):
                self._items.set_labels(index, os.fsencode(anchored(each)))
            elif self._items.names(index)[0] or isinstance(self._values.get(index), bytes):
                raise TypeError(f"item {index} is a file, so its labels must be a path; or give diptych.read() of both")
            else:
                self._labels[index] = each

    def _rows(self, name: str, tables: Sequence[Any] | None, index: int) -> list[list[float]] | None:
        if tables is None:
            return None
        table = np.asarray(tables[index].tolist() if hasattr(tables[index], "tolist") else tables[index], np.float64)
        if table.size == 0:
            return []
        if table.ndim != 2 or table.shape[1] != self._columns.setdefault(name, table.shape[1]):
            raise UsageError(f"the {name} of item {index} are not rows as long as the others'.")
        rows: list[list[float]] = table.tolist()
        return rows

    @classmethod
    def _found(cls, inputs: Sequence[PathLike], labels: PathLike = "", annotations: PathLike = "") -> Source:
        source = cls([])
        others = [anchored(path) if path else "" for path in (labels, annotations)]
        source._items = _core.Items.find([anchored(path) for path in inputs], others[0], others[1])
        source._columns = {"boxes": 5, "points": 4} if annotations else {}
        return source

    def _value(self, index: int) -> Any:
        return self._values.get(index) if self._stack is None else self._stack[index]

    def _given(self, words: list[str], axes: str) -> Given:
        """The items that are no files, as they are now."""

        def over(arrays: list[Any], stacked: bool = False) -> _core.Inputs:
            warn_if_channels_seem_first(tuple(arrays[0].shape)[stacked:], words, axes)
            return _core.Inputs.over_arrays([exported(array) for array in arrays], stacked, words, axes, [], [])

        if self._stack is not None and not self._labels:
            return [(over([self._stack], stacked=True), list(range(len(self))))]
        given: Given = []
        bare: dict[int, Any] = {}
        paired: dict[int, Any] = {}
        for index in self._values if self._stack is None else range(len(self)):
            value, labels = self._value(index), self._labels.get(index)
            if isinstance(value, Image) or isinstance(labels, Image | str | os.PathLike):
                inputs = value._origin.inputs() if isinstance(value, Image) else over([value])
                given.append((inputs if labels is None else inputs.with_labels(as_labels(labels).inputs()), [index]))
            elif not isinstance(value, bytes):
                (bare if labels is None else paired)[index] = value
        if bare:
            given.append((over(list(bare.values())), list(bare)))
        if paired:
            maps = [self._labels[index] for index in paired]
            own = ["--kind", "labels"], axes_of_labels(axes, maps[0].ndim)
            all_labels = _core.Inputs.over_arrays([exported(each) for each in maps], False, *own, [], [])
            given.append((over(list(paired.values())).with_labels(all_labels), list(paired)))
        return given

    @property
    def keys(self) -> list[str]:
        return [self._items.key(index) for index in range(len(self))]

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, which: int) -> Any: ...
    @overload
    def __getitem__(self, which: slice | Iterable[int]) -> Source: ...
    def __getitem__(self, which: int | slice | Iterable[int]) -> Any:
        """One item as it was given, which for a file or a record is its path; or a source of some."""
        every = range(len(self))
        if isinstance(which, int | np.integer):
            return self._items.names(every[which])[0] or self._value(every[which])
        if isinstance(which, slice):
            indices = list(every[which])
        else:
            picks = which.tolist() if hasattr(which, "tolist") else list(which)
            indices = np.arange(len(self))[picks].tolist()
        some = Source([])
        some._items, some._columns, some.class_names = self._items.pick(indices), dict(self._columns), self.class_names
        some._labels = {new: self._labels[old] for new, old in enumerate(indices) if old in self._labels}
        if self._stack is not None and indices == list(every):
            some._stack = self._stack
        elif self._stack is not None or self._values:
            some._values = {new: value for new, old in enumerate(indices) if (value := self._value(old)) is not None}
        return some


def folders(root: PathLike) -> Source:
    """A class for each subfolder, numbered in sorted order. With no subfolders there are no classes."""
    source = Source._found([root])
    firsts = [key.partition("/") for key in source.keys]
    if not any(slash for _, slash, _ in firsts):
        return source
    if stray := next((name for name, slash, _ in firsts if not slash), None):
        raise FileError(f"'{Path(root, stray)}' lies beside the folders of the classes, and so has none.")
    # An empty folder keeps its number, or the classes of two splits would differ.
    source.class_names = sorted(each.name for each in Path(root).iterdir() if each.is_dir() and each.name[0] != ".")
    numbers = {name: number for number, name in enumerate(source.class_names)}
    for index, (name, _, _) in enumerate(firsts):
        source._items.set_class(index, numbers[name])
    return source


def lmdb(path: PathLike) -> Source:
    """Caffe's Datum records, encoded or raw, with their labels as classes."""
    if not Path(path, "data.mdb").is_file() and Path(path).suffix not in (".lmdb", ".mdb"):
        raise FileError(f"'{path}' is no LMDB: neither a folder with a data.mdb, nor a .lmdb or .mdb file.")
    return Source._found([path])


def tars(paths: PathLike | Iterable[PathLike]) -> Source:
    """A WebDataset's uncompressed shards, or a folder of them. `.cls` is the class, and `.seg.png` a label map."""
    if isinstance(paths, str | os.PathLike):
        paths = sorted(Path(paths).glob("*.tar")) if Path(paths).is_dir() else [paths]
    shards = list(paths)
    if not shards or any(Path(shard).suffix.lower() != ".tar" for shard in shards):
        raise FileError("a WebDataset is one or more files that end in .tar.")
    if len({Path(shard).name for shard in shards}) < len(shards):
        raise FileError("two shards have the same name, and so their samples would have the same keys.")
    return Source._found(shards)


def nnunet(dataset: PathLike) -> Source:
    """The cases of `imagesTr`, each with all its channels and its map from `labelsTr`."""
    source = Source._found([Path(dataset, "imagesTr")], Path(dataset, "labelsTr"))
    if "t" in read(source[0]).axes:
        raise FileError(f"'{source[0]}' has frames, as the Decathlon's files do. nnU-Net has a file for each channel.")
    return source


def coco(images: PathLike, annotations: PathLike) -> Source:
    """The images that a COCO file lists. A box ends in its category; a keypoint in its visibility and its object."""
    return Source._found([images], annotations=annotations)


def yolo(images: PathLike, labels: PathLike | None = None) -> Source:
    """Images with a `.txt` each, by default in the folder that has `labels` for `images`. A box ends in its class."""
    before, found, after = f"{anchored(images)}/".rpartition("/images/")
    return Source._found([images], annotations=labels or (f"{before}/labels/{after}" if found else images))
