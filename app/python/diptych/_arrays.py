"""Arrays of other libraries, in and out through DLPack."""

import importlib
from typing import Any

import numpy as np

from . import _core
from ._errors import warn

CUDA = 2
LIBRARIES = {"torch": "torch", "numpy": "numpy", "cupy": "cupy", "jax": "jax.dlpack"}


def is_array(value: object) -> bool:
    return hasattr(value, "__dlpack__")


def gpu_of(array: Any) -> str | None:
    kind, index = array.__dlpack_device__()
    return f"cuda:{index}" if kind == CUDA else None


def warn_if_channels_seem_first(shape: tuple[int, ...], words: list[str], axes: str) -> None:
    """PyTorch puts them there, and a bare array is read as a `.npy` is."""
    is_told = axes or {"--layout", "--kind", "--detectors"} & set(words)
    if not is_told and len(shape) in (3, 4) and shape[0] <= 4 < shape[-1]:
        guess, other = ("zyx", "cyx") if len(shape) == 3 else ("tzyx", "czyx")
        warn(f"an array of shape {shape} is taken as axes='{guess}'. If its channels come first, pass axes='{other}'.")


def axes_of_labels(image_axes: str, rank: int) -> str:
    """Those of their image, less the ones that a label map does without."""
    for dropped in "cwt":
        if len(image_axes) > rank:
            image_axes = image_axes.replace(dropped, "")
    return image_axes


def exported(array: Any) -> Any:
    """What the core can borrow. A GPU's producer holds up the stream that the core then waits for."""
    if isinstance(array, np.ndarray):
        if np.ma.isMaskedArray(array):
            raise TypeError("a masked array would lose its mask; give array.filled(nan), or a nodata= value")
        is_usual = array.dtype.isnative and array.flags.aligned
        return array if is_usual else array.astype(array.dtype.newbyteorder("="))
    if hasattr(array, "requires_grad"):
        # PyTorch keeps a pending negation beside the values.
        array = array.detach().resolve_neg()
    kind, index = array.__dlpack_device__()
    return array.__dlpack__(stream=_core.entry_stream(index)) if kind == CUDA else array.__dlpack__()


def imported(lent: Any, library: str) -> Any:
    return importlib.import_module(LIBRARIES[library]).from_dlpack(lent)


def from_host(array: np.ndarray[Any, Any], library: str, device: str) -> Any:
    """A small array as one of a library, on a device."""
    if library == "numpy":
        return array
    module = importlib.import_module(library)
    index = int(device.partition(":")[2] or 0)
    if library == "torch":
        return module.from_numpy(array).to(device)
    if library == "jax":
        return module.device_put(array, module.local_devices(backend="cpu" if device == "cpu" else "gpu")[index])
    with module.cuda.Device(index):
        return module.asarray(array)
