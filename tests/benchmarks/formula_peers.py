"""The peers of `formula`: the same expression on arrays, which leaves nodata to NaN."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from rows import Measured, Workload, relative_difference
from timing import timed

SHAPE = (8192, 8192)


def change(module: Any, new: Any, old: Any) -> Any:
    difference = new - old
    return module.where(module.abs(difference) > 2, difference, np.float32(0))


def cupy_formula(workload: Workload) -> Iterator[Measured]:
    import cupy

    new, old = cupy.asarray(workload.array(".in", (2, *SHAPE)))
    ours, wait = workload.array(".out", SHAPE), cupy.cuda.Device().synchronize
    fused = cupy.fuse(kernel_name="change")(lambda new, old: change(cupy, new, old))
    for name, work in {
        "CuPy, as written": lambda: cupy.where(cupy.abs(new - old) > 2, new - old, np.float32(0)),
        "CuPy, subtracting once": lambda: change(cupy, new, old),
        "cupy.fuse": lambda: fused(new, old),
    }.items():
        milliseconds, theirs = timed(work, wait)
        yield Measured(name, milliseconds, relative_difference(ours, theirs.get()), tolerance=0)


def numpy_formula(workload: Workload) -> Iterator[Measured]:
    new, old = workload.array(".in", (2, *SHAPE))
    milliseconds, theirs = timed(lambda: change(np, new, old), lambda: None)
    yield Measured("NumPy", milliseconds, relative_difference(workload.array(".out", SHAPE), theirs), tolerance=0)
