"""SciPy's filters and measurements: CuPy's versions of them on a GPU, and its own on the CPU."""

import importlib
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from rows import Measured, Workload, relative_difference
from timing import timed

BALL = (np.mgrid[-5:6, -5:6, -5:6] ** 2).sum(axis=0) <= 25

# By workload: the types of our input and output, and the peer's call, given its ndimage, the input and the ball.
CALLS: dict[str, tuple[DTypeLike, DTypeLike, Callable[[Any, Any, Any], Any]]] = {
    "median-2d": (np.float32, np.float32, lambda ndimage, values, _: ndimage.median_filter(values, 5)),
    "median-3d": (np.float32, np.float32, lambda ndimage, values, _: ndimage.median_filter(values, 3)),
    "components": (np.bool_, np.uint32, lambda ndimage, mask, _: ndimage.label(mask)[0]),
    "distance": (np.bool_, np.float32, lambda ndimage, mask, _: distances(ndimage, mask)),
    "dilate": (np.bool_, np.uint8, lambda ndimage, mask, ball: ndimage.binary_dilation(mask, ball)),
    "erode": (np.bool_, np.uint8, lambda ndimage, mask, ball: ndimage.binary_erosion(mask, ball, border_value=1)),
    "dilate-values": (
        np.float32,
        np.float32,
        lambda ndimage, values, ball: ndimage.grey_dilation(values, footprint=ball),
    ),
}


def distances(ndimage: Any, mask: Any) -> Any:
    options = {} if isinstance(mask, np.ndarray) else {"float64_distances": False}
    return ndimage.distance_transform_edt(mask, **options)


def scipy_like(workload: Workload) -> Iterator[Measured]:
    device, name = workload.name.split("/")
    input_type, output_type, call = CALLS[name]
    values = workload.array(".in", (-1,), input_type)
    dimensions = 2 if name.endswith("2d") else 3
    values = values.reshape((round(values.size ** (1 / dimensions)),) * dimensions)
    ours = workload.array(".out", values.shape, output_type).astype(np.float32)
    if device == "gpu":
        import cupy

        arguments = importlib.import_module("cupyx.scipy.ndimage"), cupy.asarray(values), cupy.asarray(BALL)
        milliseconds, theirs = timed(lambda: call(*arguments), cupy.cuda.Device().synchronize)
        theirs = theirs.get()
    else:
        ndimage, start = importlib.import_module("scipy.ndimage"), time.perf_counter()
        theirs = call(ndimage, values, BALL)
        milliseconds = 1e3 * (time.perf_counter() - start)
    difference = relative_difference(ours, theirs.astype(np.float32))
    yield Measured("CuPy" if device == "gpu" else "SciPy", milliseconds, difference, 1e-6 if name == "distance" else 0)
