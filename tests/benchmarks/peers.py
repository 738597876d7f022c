"""The peers of the in-memory workloads, called as their users would call them at their best. Each is optional."""

import subprocess
import sys
from collections.abc import Callable, Iterator

import numpy as np
from analysis_peers import CALLS, scipy_like
from formula_peers import cupy_formula, numpy_formula
from photoacoustic_peers import jax_backprojection, patato_backprojection, patato_chain, patato_model_based
from picture_peers import dali_pictures, torch_pictures
from rows import Measured, Workload, relative_difference
from timing import timed
from volume_peers import cupy_elastic, cupy_rotate, torch_rotate
from water_peers import richdem_accumulation, richdem_fill


def rvt_sky_view(workload: Workload) -> Iterator[Measured]:
    """The largest difference counts, away from the border, where RVT mirrors the heights."""
    from rvt import vis

    heights, inner = workload.array(".in", (1024, 1024)), (slice(10, -10),) * 2
    milliseconds, theirs = timed(lambda: vis.sky_view_factor(heights, resolution=10)["svf"], lambda: None)
    yield Measured("rvt-py", milliseconds, float(np.abs(workload.array(".out", heights.shape) - theirs)[inner].max()))


def linked_peer(name: str, side: int, dimensions: int) -> Callable[[Workload], Iterator[Measured]]:
    """GDAL and ITK are called from C++. Their borders follow other rules, so the middle is compared."""

    def measure_linked(workload: Workload) -> Iterator[Measured]:
        command = [str(workload.programs / "peer-benchmarks"), name, workload.file(".in"), workload.file(".peer")]
        milliseconds = float(subprocess.check_output([*map(str, command)]))
        middle = (slice(side // 4, -side // 4),) * dimensions
        ours, theirs = (workload.array(suffix, (side,) * dimensions)[middle] for suffix in (".out", ".peer"))
        yield Measured(name, milliseconds, relative_difference(ours, theirs))

    return measure_linked


PEERS: dict[str, list[Callable[[Workload], Iterator[Measured]]]] = {
    "gpu/rotate": [cupy_rotate, torch_rotate],
    "gpu/elastic": [cupy_elastic],
    "gpu/pictures": [torch_pictures, dali_pictures],
    "gpu/backproject-floor": [patato_backprojection, jax_backprojection],
    "gpu/backproject-linear": [patato_backprojection, jax_backprojection],
    "gpu/formula": [cupy_formula],
    "cpu/formula": [numpy_formula],
    "gpu/sky-view": [rvt_sky_view],
    "cpu/sky-view": [rvt_sky_view],
    "cpu/patato": [patato_chain],
    "gpu/reconstruct": [patato_model_based],
    "cpu/reconstruct": [patato_model_based],
    "cpu/slope": [linked_peer("gdaldem", 8192, 2)],
    "cpu/fill-sinks": [richdem_fill],
    "cpu/flow-accumulation": [richdem_accumulation],
    "cpu/rotate": [linked_peer("ITK", 256, 3)],
    **{f"{device}/{name}": [scipy_like] for device in ("gpu", "cpu") for name in CALLS},
}


def measure(workload: Workload) -> Iterator[Measured]:
    for peer in PEERS.get(workload.name, []):
        try:
            yield from peer(workload)
        except ImportError as error:
            print(f"{workload.name}: {error.name} is not installed", file=sys.stderr)
