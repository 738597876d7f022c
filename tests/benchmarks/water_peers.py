"""RichDEM, on the heights in memory."""

import time
from collections.abc import Iterator

import numpy as np
from rows import Measured, Workload

SHAPE = (8192, 8192)


def richdem_fill(workload: Workload) -> Iterator[Measured]:
    """The largest difference counts, and none is allowed."""
    import richdem

    heights = richdem.rdarray(workload.array(".in", SHAPE), no_data=-9999)
    start = time.perf_counter()
    richdem.FillDepressions(heights, in_place=True)
    milliseconds = 1e3 * (time.perf_counter() - start)
    yield Measured("RichDEM", milliseconds, float(np.abs(workload.array(".out", SHAPE) - np.asarray(heights)).max()), 0)


def richdem_accumulation(workload: Workload) -> Iterator[Measured]:
    """Its quickest way over flats is to tilt them while it fills, so only the largest river is compared."""
    import richdem

    heights = richdem.rdarray(workload.array(".in", SHAPE), no_data=-9999)
    start = time.perf_counter()
    richdem.FillDepressions(heights, epsilon=True, in_place=True)
    theirs = richdem.FlowAccumulation(heights, method="D8")
    milliseconds = 1e3 * (time.perf_counter() - start)
    ours = workload.array(".out", SHAPE, np.uint32)
    yield Measured("RichDEM", milliseconds, abs(float(ours.max()) / float(theirs.max()) - 1), 0.02)
