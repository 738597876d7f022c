"""The command line's options as keywords. The command's own parser reads and checks them."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

type PathLike = str | os.PathLike[str]


class Reading(TypedDict, total=False):
    kind: Literal["picture", "volume", "labels", "elevation"]
    crs: str
    nodata: float
    exif: Literal["apply", "ignore"]
    series: int | str
    uneven: Literal["refuse", "resample"]
    band: int
    field: str
    heights: Literal["terrain-rgb", "terrarium"]
    join_channels: bool
    variable: str
    detectors: PathLike
    sampling_rate: float
    time_axis: int
    delay: float
    wavelengths: Sequence[float]
    impulse_response: PathLike
    layout: Literal["hwc", "chw"]


class Sampling(TypedDict, total=False):
    seed: int
    sample: int
    key: str
    interpolation: Literal["nearest", "linear", "cubic"]
    border: Literal["constant", "nearest", "reflect", "mirror", "wrap"]
    fill: float | Sequence[float]
    label_interpolation: Literal["nearest", "vote"]
    label_fill: int
    align_labels: bool


class Writing(TypedDict, total=False):
    overwrite: bool
    quality: int
    split_channels: bool
    cog: bool
    co: Mapping[str, object]
    layout: Literal["hwc", "chw"]


def name_of(dtype: object) -> str:
    """Of a type of NumPy, PyTorch or JAX."""
    return "" if dtype is None else getattr(dtype, "__name__", str(dtype)).rpartition(".")[2]


def text_of(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if hasattr(value, "tolist") and getattr(value, "ndim", 0) > 0:
        value = value.tolist()
    return ",".join(map(text_of, value)) if isinstance(value, list | tuple) else str(value)


def words_of(options: Mapping[str, object], allowed: type | None = None) -> list[str]:
    words = []
    for name, value in options.items():
        if allowed and name not in allowed.__annotations__:
            raise TypeError(f"unexpected keyword '{name}'; the options are {', '.join(allowed.__annotations__)}")
        flag = "--" + name.replace("_", "-")
        if isinstance(value, Mapping):
            words += [f"{flag}={key}={each}" for key, each in value.items()]
        elif value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words += [flag, text_of(value)]
    return words


def anchored(name: PathLike) -> str:
    """A name that means the same from any working folder."""
    text = os.fspath(name)
    return text if text.startswith(("sample:", "line:", "ring:", "raster:")) else os.path.abspath(text)
