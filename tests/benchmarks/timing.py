"""How peers and whole programs are timed."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any


def timed(work: Callable[[], Any], wait: Callable[[], Any]) -> tuple[float, Any]:
    """The median milliseconds from a call until the device is done, as on our side; and the last result."""
    times = []
    for _ in range(12):
        wait()
        start = time.perf_counter()
        result = work()
        wait()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[3:]), result


def milliseconds_of(*commands: Sequence[object], runs: int = 1) -> float:
    """The quickest of some runs of the commands, one after another."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        for command in commands:
            subprocess.run([*map(str, command)], check=True, stdout=subprocess.DEVNULL)
        times.append(1e3 * (time.perf_counter() - start))
    return min(times)


def peak_mebibytes_of(command: Sequence[object]) -> int:
    """Through a small go-between, since a child starts with its parent's peak."""
    script = "import resource as r, subprocess, sys; subprocess.check_call(sys.argv[1:]); "
    script += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    return int(subprocess.check_output([sys.executable, "-c", script, *map(str, command)])) // 1024
