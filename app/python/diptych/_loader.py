import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, Unpack

import numpy as np

from . import _core
from ._arrays import LIBRARIES, from_host, imported
from ._batch import Batch
from ._cuda import device_named
from ._errors import FileError, UsageError, warn
from ._image import as_image
from ._options import Reading, name_of, words_of
from ._recipe import Recipe
from ._sources import Source


def _require(holds: bool, text: str) -> None:
    if not holds:
        raise UsageError(text)


class Loader:
    """Batches of a recipe's results. A sample depends on the seed, its item's key and its sample number alone.

    `docs/python.md` explains the options.
    """

    def __init__(
        self,
        source: Source | Iterable[Any],
        recipe: Recipe | str = "",
        batch_size: int = 1,
        *,
        seed: int | None = None,
        shuffle: bool = True,
        drop_last: bool = False,
        steps_per_epoch: int | None = None,
        rank: int = 0,
        world_size: int = 1,
        device: object = "auto",
        tensors: Literal["torch", "numpy", "cupy", "jax"] = "torch",
        dtype: object = None,
        label_dtype: object = "int64",
        channels_first: bool = True,
        axes: str = "",
        classes: Sequence[int] | Any = None,
        labels: Sequence[Any] | Any = None,
        boxes: Sequence[Any] | None = None,
        points: Sequence[Any] | None = None,
        min_visible: float = 0,
        layers: Mapping[str, Any] | None = None,
        decoder: Literal["auto", "cpu", "gpu"] = "auto",
        cache: str | int | None = None,
        memory: str | int = "4G",
        errors: Literal["raise", "skip"] = "raise",
        threads: int | None = None,
        prefetch: int = 4,
        **options: Unpack[Reading],
    ) -> None:
        self.source = Source(source, classes=classes, labels=labels, boxes=boxes, points=points)
        _require(len(self.source) > 0, "the source has no items.")
        counts = {
            "batch_size": batch_size,
            "steps_per_epoch": steps_per_epoch,
            "threads": threads,
            "prefetch": prefetch,
        }
        for name, count in counts.items():
            _require(count is None or operator.index(count) > 0, f"{name} must be at least 1.")
        _require(0 <= rank < world_size, "rank must be from 0 to world_size - 1.")
        _require(0 <= min_visible <= 1, "min_visible must be a share from 0 to 1.")
        _require(errors in ("raise", "skip"), "errors must be 'raise' or 'skip'.")
        _require(decoder in ("auto", "cpu", "gpu"), "decoder must be 'auto', 'cpu' or 'gpu'.")
        _require(tensors in LIBRARIES, f"tensors must be one of {', '.join(LIBRARIES)}.")
        self.device = device_named("cpu" if tensors == "numpy" and device == "auto" else device, "cufft")
        if decoder != "cpu":
            device_named(self.device, "nvjpeg")
        _require(tensors != "numpy" or self.device == "cpu", "NumPy's arrays lie on the host; give device='cpu'.")
        _require(tensors != "cupy" or self.device != "cpu", "CuPy's arrays need a GPU.")
        _require(tensors != "numpy" or name_of(dtype) != "bfloat16", "NumPy has no bfloat16.")

        self.recipe = Recipe(recipe) if isinstance(recipe, str) else recipe
        self.recipe = self.recipe if seed is None else self.recipe.set(seed=seed)
        #: Why each item that was skipped so far was, by its key.
        self.skipped: dict[str, str] = {}
        self._words, self._tensors, self._skips = words_of(options, Reading), tensors, errors == "skip"
        self._layers = {name: as_image(layer) for name, layer in (layers or {}).items()}
        _require(
            not any(layer._origin.may_change for layer in self._layers.values()),
            "a loader's layers must come from files, which it may cache.",
        )
        self._axes, self._is_alone, self._has_made = axes, world_size == 1, False
        self._next_epoch = 0
        given = {
            **counts,
            "shuffle": bool(shuffle),
            "drop_last": bool(drop_last),
            "rank": rank,
            "world_size": world_size,
            "min_visible": float(min_visible),
            "device": self.device,
            "memory": str(memory),
            "cache": str(cache or ""),
            "decoder": decoder,
            "dtype": name_of(dtype),
            "label_dtype": name_of(label_dtype),
            "channels_first": bool(channels_first),
        }
        inputs = {name: layer._origin.inputs() for name, layer in self._layers.items()}
        self._core = _core.Loader.create(self.source._items, self.recipe._core, inputs, self._words, given)
        _require(len(self) > 0, "drop_last leaves no batch: there are fewer items than all ranks' first batches need.")

    def __len__(self) -> int:
        """The batches of an epoch, which are as many for every rank."""
        return len(self._core)

    def __iter__(self) -> Iterator[Batch]:
        """The epoch after the last one that was begun."""
        return self.epoch(self._next_epoch)

    def epoch(self, number: int, start: int = 0) -> Iterator[Batch]:
        """One epoch's batches, from the one numbered `start` on. Work begins at once."""
        _require(number >= 0 and 0 <= start <= len(self), f"epochs count from 0, and start goes up to {len(self)}.")
        self._next_epoch = number + 1
        running = self._core.start(number, start, self.source._given(self._words, self._axes))
        return filter(len, map(self._batch, iter(running.next, None)))

    def _batch(self, parts: dict[str, Any]) -> Batch:
        for index, is_of_file, cause in parts["failures"]:
            key = self.source._items.key(index)
            text = cause if key in cause else f"'{key}': {cause}"
            if not self._skips:
                raise (FileError if is_of_file else UsageError)(text)
            if key not in self.skipped:
                warn(f"skipped {text}")
            self.skipped[key] = text
            if not parts["items"] and not self._has_made and len(self.skipped) >= min(len(self.source), 32):
                raise (FileError if is_of_file else UsageError)(f"every item so far has failed, as has {text}")
        if not parts["items"] and not self._is_alone:
            raise FileError(f"every item of a batch has failed, as has {text} The ranks would fall out of step.")
        self._has_made |= bool(parts["items"])
        images, labels, classes = (
            None if parts[name] is None else imported(parts[name], self._tensors)
            for name in ("images", "labels", "classes")
        )
        boxes, points = (self._tables(name, parts[name]) for name in ("boxes", "points"))
        return Batch(images, labels, classes, boxes, points, parts["items"], parts["samples"], parts["repeats"], self)

    def _tables(self, name: str, tables: list[list[list[float]] | None]) -> list[Any] | None:
        if tables.count(None) == len(tables):
            return None
        columns = self.source._columns.get(name, 4 if name == "boxes" else 2)
        rows = np.array([row for table in tables for row in table or ()], np.float32).reshape(-1, columns)
        together = from_host(rows, self._tensors, self.device)
        ends = np.cumsum([len(table or ()) for table in tables]).tolist()
        return [together[begin:end] for begin, end in zip([0, *ends], ends, strict=False)]
