from __future__ import annotations

import json
import os
import shlex
from collections.abc import Mapping, Sequence
from typing import Any, Self, Unpack

from . import _core
from ._errors import warn
from ._image import Image, as_image
from ._options import PathLike, Sampling, name_of, text_of, words_of
from ._origins import Applied


class Recipe:
    """Steps in the words of the command line, with their sampling and seed. It never changes."""

    def __init__(self, steps: str | Sequence[str] = "", **sampling: Unpack[Sampling]) -> None:
        words = shlex.split(steps) if isinstance(steps, str) else list(steps)
        self._core = _core.Recipe.from_words([*words, *words_of(sampling, Sampling)])

    @classmethod
    def _of(cls, core: _core.Recipe) -> Self:
        recipe = cls.__new__(cls)
        recipe._core = core
        return recipe

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """A recipe that the window saved, or a record."""
        return cls(["--recipe", os.fspath(path)])

    @classmethod
    def preset(cls, name: str) -> Self:
        return cls(["--preset", name])

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls._of(_core.Recipe.from_json(text))

    def to_json(self) -> str:
        return self._core.to_json()

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        self._core.save(os.fspath(path), overwrite)

    def set(self, values: Mapping[str, object] | None = None, **sampling: Unpack[Sampling]) -> Self:
        """A copy with other values, as in `recipe.set({"object-crop.size": 96}, seed=3)`."""
        settings = [f"--set={name}={text_of(value)}" for name, value in (values or {}).items()]
        return self._of(self._core.adjusted([*settings, *words_of(sampling, Sampling)]))

    def __call__(
        self,
        image: Image | PathLike | Any,
        *,
        layers: Mapping[str, Image | PathLike | Any] | None = None,
        device: object = None,
        type: object = None,
        memory: str | None = None,
        **sampling: Unpack[Sampling],
    ) -> Image:
        """The result, of which nothing is computed until it is asked for.

        It runs where its input lies if that is a GPU, and otherwise on the best device.
        """
        source = as_image(image)._origin
        if source.aligns_labels:
            sampling["align_labels"] = True
        applied = Applied(
            source,
            self.set(**sampling)._core,
            {name: as_image(layer)._origin for name, layer in (layers or {}).items()},
            str(device or source.device or "auto"),
            words_of({"type": name_of(type) or None, "memory": memory or source.memory, "layout": source.layout}),
        )
        applied.layout, applied.memory = source.layout, memory or source.memory
        applied.check()
        return Image._of(applied)

    def __add__(self, following: Recipe) -> Self:
        """The steps of both, with this one's sampling and seed."""
        for name, value in following._settings().items():
            if self._settings().get(name) != value:
                warn(f"the second recipe's {name}={value!r} is dropped; a sum has the first one's settings.")
        return self._of(self._core.followed_by(following._core))

    def _settings(self) -> dict[str, object]:
        """Those that differ from the defaults, by their keywords."""
        own, plain = (json.loads(recipe.to_json()) for recipe in (self, Recipe()))
        for parts in (own, plain):
            del parts["steps"]
            parts |= parts.pop("sampling", {})
        return {name.replace("-", "_"): value for name, value in own.items() if value != plain.get(name)}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __reduce__(self) -> tuple[object, ...]:
        return self.from_json, (self.to_json(),)

    def __str__(self) -> str:
        return shlex.join(self._core.to_words())

    def __repr__(self) -> str:
        settings = "".join(f", {name}={value!r}" for name, value in self._settings().items())
        return f"Recipe({str(self)!r}{settings})"
