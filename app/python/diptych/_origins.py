"""Where an image's values come from. What comes from files is opened and planned once, and pickles as its names.

What rests on an array is made anew for each use, so that no cache knows it.
"""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from . import _core
from ._arrays import exported, gpu_of
from ._cuda import device_named
from ._options import words_of

type Reductions = dict[int, list[float]]


class Origin(ABC):
    #: Where steps on it run by default, and two options that its results inherit.
    device: str | None = None
    memory: str | None = None
    layout: str | None = None
    may_change = False
    is_labels = False
    aligns_labels = False

    def __init__(self) -> None:
        self._kept: dict[str, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_kept": {}}

    @abstractmethod
    def _open(self) -> _core.Inputs: ...

    def _plan(self) -> _core.Result:
        words = words_of({"memory": self.memory, "layout": self.layout})
        recipe = _core.Recipe.from_words(words_of({"align_labels": self.aligns_labels}))
        return _core.Result.plan(self.inputs(), recipe, self.device or "cpu", words, {})

    def inputs(self) -> _core.Inputs:
        """For further steps."""
        inputs: _core.Inputs = self._kept.get("inputs") or self._open()
        if not self.may_change:
            self._kept["inputs"] = inputs
        return inputs

    def result(self) -> _core.Result:
        result: _core.Result = self._kept.get("result") or self._plan()
        if not self.may_change:
            self._kept["result"] = result
        return result

    def has_labels(self) -> bool:
        return self.inputs().has_labels

    def settled(self) -> "Origin":
        """The same values, with all that depends on the whole of them found out already."""
        return self


class File(Origin):
    def __init__(self, name: str, labels: str, words: list[str]) -> None:
        super().__init__()
        self.name, self.labels, self.words = name, labels, words
        self._token = secrets.randbits(64)

    def _open(self) -> _core.Inputs:
        return _core.Inputs.read(self.name, self.labels, self.words, self._token)


class Array(Origin):
    may_change = True

    def __init__(
        self, array: Any, words: list[str], axes: str = "", spacing: Sequence[float] = (), origin: Sequence[float] = ()
    ) -> None:
        super().__init__()
        self.array, self.device = array, gpu_of(array)
        self._description = words, axes, [float(each) for each in spacing], [float(each) for each in origin]

    def _open(self) -> _core.Inputs:
        return _core.Inputs.over_arrays([exported(self.array)], False, *self._description)


class Labelled(Origin):
    def __init__(self, image: Origin, labels: Origin) -> None:
        super().__init__()
        self.image, self.labels = image, labels
        self.device, self.memory, self.layout = image.device, image.memory, image.layout
        self.may_change = image.may_change or labels.may_change

    def _open(self) -> _core.Inputs:
        return self.image.inputs().with_labels(self.labels.inputs())


class LabelsOf(Origin):
    is_labels = True

    def __init__(self, image: Origin) -> None:
        super().__init__()
        self.image = image
        self.device, self.memory, self.may_change = image.device, image.memory, image.may_change

    def _open(self) -> _core.Inputs:
        return self.result().as_inputs(True)

    def _plan(self) -> _core.Result:
        return self.image.result()

    def has_labels(self) -> bool:
        return False

    def settled(self) -> Origin:
        return LabelsOf(self.image.settled())


class Applied(Origin):
    def __init__(
        self, source: Origin, recipe: _core.Recipe, layers: dict[str, Origin], device: str, words: list[str]
    ) -> None:
        super().__init__()
        self.source, self.recipe, self.layers, self.words = source, recipe.to_json(), layers, words
        self.device = device
        self.may_change = source.may_change or any(layer.may_change for layer in layers.values())
        self._reductions: Reductions = {}

    def _all_inputs(self) -> _core.Inputs:
        inputs = self.source.inputs()
        for name, layer in self.layers.items():
            inputs = inputs.with_layer(name, layer.inputs())
        return inputs

    def check(self) -> None:
        self._all_inputs().check(_core.Recipe.from_json(self.recipe))

    def _plan(self) -> _core.Result:
        recipe, device = _core.Recipe.from_json(self.recipe), device_named(self.device, "cufft")
        result = _core.Result.plan(self._all_inputs(), recipe, device, self.words, self._reductions)
        result.warn()
        return result

    def _open(self) -> _core.Inputs:
        return self.result().as_inputs(False)

    def has_labels(self) -> bool:
        return self.source.has_labels()

    def settled(self) -> Origin:
        # The record has what was searched for, and the reductions have the rest.
        recipe = self.result().record if self.result().findings else _core.Recipe.from_json(self.recipe)
        layers = {name: layer.settled() for name, layer in self.layers.items()}
        copy = Applied(self.source.settled(), recipe, layers, self.device or "auto", self.words)
        copy.layout, copy.memory = self.layout, self.memory
        copy._reductions = copy.result().reductions
        return copy
