from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ._errors import Error
from ._image import Image, as_image
from ._options import PathLike
from ._origins import File
from ._recipe import Recipe


def as_files(image: Image, stem: str, overwrite: bool = False) -> tuple[str, str, list[str]]:
    """The names and the options that open an image and its labels. What is no file yet is written."""
    origin = image._origin
    if isinstance(origin, File):
        return origin.name, origin.labels, origin.words
    name, labels = os.path.abspath(stem + image._fact("extension")), ""
    image.write(name, overwrite=overwrite)
    if origin.has_labels():
        labels = os.path.abspath(f"{stem}-labels{image.labels._fact('extension')}")
        image.labels.write(labels, overwrite=overwrite)
    return name, labels, [] if image.kind == "signals" else ["--kind", image.kind]


def _program() -> Path:
    """The first `diptych` on PATH that has a window, which the wheel's has not."""
    for folder in os.get_exec_path():
        program = Path(folder, "diptych").resolve()
        if program.is_file() and any((program.parent / way / "diptych-window").exists() for way in (".", "bin")):
            return program
    raise Error("no `diptych` on PATH has the window. Install the conda package or the archive.")


def show(
    image: Image | PathLike | Any,
    recipe: Recipe | str | None = None,
    *,
    layers: Mapping[str, Image | PathLike | Any] | None = None,
) -> Recipe:
    """Opens the window, waits until it is closed, and returns the recipe as it was left."""
    program = _program()
    with tempfile.TemporaryDirectory() as folder:
        name, labels, words = as_files(as_image(image), f"{folder}/image")
        command = [str(program), "view", name, *words, "--recipe-out", f"{folder}/left.json"]
        command += ["--labels", labels] if labels else []
        for key, layer in (layers or {}).items():
            file, _, options = as_files(as_image(layer), f"{folder}/layer-{key}")
            command += ["--with", f"{key}={file}", *_of_layer(key, options)]
        if recipe is not None:
            (Recipe(recipe) if isinstance(recipe, str) else recipe).save(f"{folder}/given.json")
            command += ["--recipe", f"{folder}/given.json"]
        ended = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace", check=False)
        if ended.returncode != 0:
            raise Error(ended.stderr.strip().removeprefix("diptych: "))
        return Recipe.load(f"{folder}/left.json")


def _of_layer(name: str, words: list[str]) -> list[str]:
    """Options as the command takes them for one layer."""
    own = [word for place, word in enumerate(words) if "--memory" not in words[max(place - 1, 0) : place + 1]]
    return [word if word.startswith("--") else f"{name}={word}" for word in own]
