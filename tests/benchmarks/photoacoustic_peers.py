"""The peers of the photoacoustic workloads."""

import contextlib
import importlib
import os
import sys
import time
import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from rows import Measured, Workload, relative_difference
from timing import timed

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

ANGLES = np.linspace(0, 1.5 * np.pi, 256)
DETECTORS_METRES = 0.0405 * np.column_stack([np.cos(ANGLES), np.sin(ANGLES), np.zeros(256)])
PIXELS = (333, 333, 1)
# A floored delay flips with the last bit of its root, and the traces are rough.
FLOOR_TOLERANCE = 1e-2


def jax_backprojection(workload: Workload) -> Iterator[Measured]:
    """Not what PATATO does, but the best that JAX allows: the quickest of three loops counts."""
    import jax
    import jax.numpy as jnp

    signals = jnp.asarray(workload.array(".in", (256, 256, 2030)))
    detectors = jnp.asarray(1e3 * DETECTORS_METRES, jnp.float32)
    axis = jnp.asarray((np.arange(333) - 166) * 0.075, jnp.float32)

    def delays(position: Any) -> Any:
        return jnp.hypot(axis[None] - position[0], axis[:, None] - position[1]) * (40 / 1.5)

    def floored(trace: Any, position: Any) -> Any:
        return trace[delays(position).astype(jnp.int32)]

    def interpolated(trace: Any, position: Any) -> Any:
        return jax.scipy.ndimage.map_coordinates(trace, [delays(position)], order=1)

    def reconstruct(lookup: Any) -> Any:
        return jax.jit(jax.vmap(lambda frame: jax.vmap(lookup)(frame, detectors).sum(0)))

    def frames_last(traces: Any) -> Any:
        return jax.vmap(floored)(traces.transpose(1, 2, 0), detectors).sum(0).transpose(2, 0, 1)

    def by_detector(traces: Any) -> Any:
        def add(image: Any, each: Any) -> tuple[Any, None]:
            return image + floored(*each), None

        sums = jax.lax.scan(add, jnp.zeros((333, 333, 256)), (traces.transpose(1, 2, 0), detectors), unroll=32)[0]
        return sums.transpose(2, 0, 1)

    def by_frame(traces: Any) -> Any:
        return jax.lax.map(lambda frame: jax.vmap(floored)(frame, detectors).sum(0), traces)

    def run(function: Any) -> Any:
        return function(signals).block_until_ready()

    # Both of our lookups are set against the floor's time, which is the one that PATATO has.
    forms = (jax.jit(form) for form in (by_frame, frames_last, by_detector))
    milliseconds, theirs = min((timed(partial(run, form), lambda: None) for form in forms), key=lambda one: one[0])
    if workload.name.endswith("linear"):
        theirs = run(reconstruct(interpolated))
    ours = workload.array(".out", (256, 333, 333))
    yield Measured("JAX, tuned, floor lookup", milliseconds, relative_difference(ours, np.asarray(theirs)))


def patato_backprojection(workload: Workload) -> Iterator[Measured]:
    """PATATO has the floor lookup only. The quickest of some batch sizes counts."""
    import jax
    from patato import ReferenceBackprojection

    signals, detectors = jax.numpy.asarray(workload.array(".in", (256, 256, 2030))), jax.numpy.asarray(DETECTORS_METRES)
    field = (0.0249, 0.0249, 0)
    algorithm = ReferenceBackprojection(PIXELS, field)

    def reconstruct(batches: list[Any]) -> Any:
        return jax.block_until_ready([algorithm.reconstruct(b, 4e7, detectors, PIXELS, field, 1500) for b in batches])

    runs = (timed(partial(reconstruct, jax.numpy.split(signals, count)), lambda: None) for count in (256, 64, 16, 1))
    milliseconds, images = min(runs, key=lambda one: one[0])
    theirs = np.concatenate(images)
    difference = relative_difference(workload.array(".out", theirs.shape), theirs)
    yield Measured("PATATO, floor lookup", milliseconds, difference if workload.name.endswith("floor") else None)


def patato_chain(workload: Workload) -> Iterator[Measured]:
    """Its default preprocessing and reconstruction, on the CPU."""
    import jax
    from patato import PATimeSeries, PreProcessor, ReferenceBackprojection

    warnings.filterwarnings("ignore", "No energy correction")
    traces = workload.array(".in", (1, 1, 256, 2030), np.uint16)
    axes = ["frames", "wavelengths", "detectors", "timeseries"]
    series = PATimeSeries(traces, axes, {a: np.arange(n) for a, n in zip(axes, traces.shape)}, attributes={"fs": 4e7})
    field = (0.024975, 0.024975, 0)
    filters, algorithm = PreProcessor(irf=False, hp_filter=5e3, lp_filter=7e6), ReferenceBackprojection(PIXELS, field)

    def reconstruct() -> Any:
        filtered, settings, _ = filters.run(series, detectors=DETECTORS_METRES)
        return np.asarray(algorithm.reconstruct(filtered.raw_data, 1.2e8, settings["geometry"], PIXELS, field, 1500))

    with jax.default_device(jax.devices("cpu")[0]):
        milliseconds, theirs = timed(reconstruct, lambda: None)
    yield Measured(
        "PATATO", milliseconds, relative_difference(workload.array(".out", theirs.shape), theirs), FLOOR_TOLERANCE
    )


def patato_model_based(workload: Workload) -> Iterator[Measured]:
    """Its least squares, 20 iterations, with its sparse matrix made beforehand; the making is a row of its own.

    It has no constraint and no weighting, so the difference is 1 less the correlation of the two images.
    """
    from patato.recon.model_based import model_based

    warnings.filterwarnings("ignore", "This class is experimental")
    on_gpu, field = workload.name.startswith("gpu"), (0.024975, 0.024975, 0)
    if on_gpu:
        # Its kernel includes no header, and Jitify can take many minutes to warm up.
        cupy = importlib.import_module("cupy")
        plain = cupy.RawKernel
        vars(cupy)["RawKernel"] = lambda code, name, *options, jitify=False, **more: plain(code, name, *options, **more)
    model_based.cuda_enabled = on_gpu  # Its only switch for where the matrix is made.
    traces = workload.array(".in", (1, 256, 2030))
    angles = ANGLES + np.radians(0.3)
    detectors = 0.0405 * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(256)])
    model = {"geometry": detectors, "fs": 4e7, "nt": 2030, "c": 1500}
    # On a GPU its matrix has other units, and the default weight ends the solving at once, with a poor image.
    weight = 1e-3 if on_gpu else 1
    start = time.perf_counter()
    with contextlib.redirect_stdout(sys.stderr):
        solver = model_based.ModelBasedReconstruction(PIXELS, field, model, iter_lim=20, reg_lambda=weight)
    making = 1e3 * (time.perf_counter() - start)

    times = []
    for _ in range(4 if on_gpu else 1):
        start = time.perf_counter()
        theirs = solver.reconstruct(traces, 4e7, detectors, PIXELS, field)
        times.append(1e3 * (time.perf_counter() - start))
    difference = 1 - float(np.corrcoef(workload.array(".out", (-1,)), theirs.ravel())[0, 1])
    yield Measured("PATATO, solving", min(times), difference, 0.1)
    yield Measured("PATATO, with its matrix for a new speed", making + min(times))
