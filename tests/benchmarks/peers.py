"""The peers of the in-memory workloads, called as their users would call them at their best. Each is optional."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from rows import Array, Workload, relative_difference


@dataclass
class Measured:
    name: str
    milliseconds: float
    difference: float | None = None  # Relative L2, unless the peer says otherwise.
    tolerance: float = 1e-4

    @property
    def agrees(self) -> bool:
        return self.difference is None or self.difference <= self.tolerance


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


def source_of_rotation() -> Array:
    """Output to source offsets, in x, y, z order, for 20, 30 and 40 degrees about those axes in turn."""
    turn = np.eye(3)
    for axis, angle in enumerate(np.radians([20, 30, 40])):
        a, b = (axis + 1) % 3, (axis + 2) % 3
        one = np.eye(3)
        one[[a, b, b, a], [a, b, a, b]] = np.cos(angle), np.cos(angle), np.sin(angle), -np.sin(angle)
        turn = one @ turn
    return turn.T


def cupy_rotate(workload: Workload) -> Iterator[Measured]:
    import cupy
    from cupyx.scipy import ndimage

    volume = cupy.asarray(workload.array(".in", (512,) * 3))
    matrix, centre = source_of_rotation()[::-1, ::-1], np.full(3, 255.5)
    affine = cupy.asarray(np.column_stack([matrix, centre - matrix @ centre]))
    ours = workload.array(".out", (512,) * 3)
    # "constant" is quicker and differs only within a cell of the edge, so it is the one that is timed.
    milliseconds, _ = timed(lambda: ndimage.affine_transform(volume, affine, order=1), cupy.cuda.Device().synchronize)
    exact = ndimage.affine_transform(volume, affine, order=1, mode="grid-constant")
    yield Measured("CuPy", milliseconds, relative_difference(ours, exact.get()))


def torch_rotate(workload: Workload) -> Iterator[Measured]:
    import torch
    from torch.nn import functional

    volume = torch.from_numpy(workload.array(".in", (1, 1, 512, 512, 512))).cuda()
    theta = torch.from_numpy(np.column_stack([source_of_rotation(), np.zeros(3)])[None]).float().cuda()

    def rotate() -> Any:
        grid = functional.affine_grid(theta, list(volume.shape), align_corners=False)
        return functional.grid_sample(volume, grid, align_corners=False)

    milliseconds, result = timed(rotate, torch.cuda.synchronize)
    theirs = result.cpu().numpy()
    yield Measured("PyTorch", milliseconds, relative_difference(workload.array(".out", theirs.shape), theirs))


def cupy_elastic(workload: Workload) -> Iterator[Measured]:
    """The two sides draw different fields, so they are compared by how much they change the volume."""
    import cupy
    from cupyx.scipy import ndimage

    shape, sigma, strength = (155, 240, 240), 12, 2
    original = workload.array(".in", shape)
    volume, grid = cupy.asarray(original), cupy.indices(shape, cupy.float32)
    gain = cupy.float32(strength * (2 * sigma * np.sqrt(np.pi)) ** 1.5)

    def deform() -> Any:
        field = cupy.random.standard_normal((3, *shape), cupy.float32)
        for axis in range(3):
            field[axis] = grid[axis] + gain * ndimage.gaussian_filter(field[axis], sigma)
        return ndimage.map_coordinates(volume, field, order=1)

    milliseconds, result = timed(deform, cupy.cuda.Device().synchronize)
    inner = (slice(24, -24),) * 3
    ours, theirs = (
        relative_difference(a[inner], original[inner]) for a in (workload.array(".out", shape), result.get())
    )
    yield Measured("CuPy", milliseconds, abs(ours / theirs - 1), 0.2)


def torch_pictures(workload: Workload) -> Iterator[Measured]:
    import torch
    from torch.nn import functional

    def on_gpu(values: Any) -> Any:
        return torch.tensor(np.array(values), dtype=torch.float32, device="cuda")

    yiq = np.array([[0.299, 0.587, 0.114], [0.596, -0.274, -0.321], [0.211, -0.523, 0.311]])

    def twist(hue: float, saturation: float) -> Array:
        c, s = saturation * np.cos(np.radians(hue)), saturation * np.sin(np.radians(hue))
        return np.asarray(np.linalg.inv(yiq) @ [[1, 0, 0], [0, c, s], [0, -s, c]] @ yiq)

    angles = np.radians(workload.drawn("rotate", "angle"))
    theta = on_gpu([[[np.cos(a), -np.sin(a), 0], [np.sin(a), np.cos(a), 0]] for a in angles]) * (224 / 512)
    hues = on_gpu([twist(hue, 1) for hue in workload.drawn("hue", "angle")])
    saturations = on_gpu([twist(0, factor) for factor in workload.drawn("saturation", "factor")])
    mean, std = on_gpu([123.675, 116.28, 103.53])[:, None, None], on_gpu([58.395, 57.12, 57.375])[:, None, None]
    pictures = torch.from_numpy(workload.array(".in", (256, 512, 512, 3), np.uint8)).cuda().permute(0, 3, 1, 2)

    def augment(batch: Any) -> Any:
        grid = functional.affine_grid(theta, [256, 3, 224, 224], align_corners=False)
        values = functional.grid_sample(batch.float(), grid, align_corners=False)
        for matrix in (hues, saturations):
            values = (matrix[..., None, None] * values[:, None]).sum(2).clamp(0, 255)
        return (values - mean) / std

    ours = workload.array(".out", (256, 224, 224, 3))
    for name, function in (("PyTorch", augment), ("torch.compile", torch.compile(augment))):
        milliseconds, result = timed(partial(function, pictures), torch.cuda.synchronize)
        yield Measured(name, milliseconds, relative_difference(ours, result.permute(0, 2, 3, 1).cpu().numpy()))


def jax_backprojection(workload: Workload) -> Iterator[Measured]:
    """As in PATATO, each detector's sample is gathered at its floored delay. The quickest of three loops counts."""
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    import jax
    import jax.numpy as jnp

    signals = jnp.asarray(workload.array(".in", (256, 256, 2030)))
    angles = np.linspace(0, 1.5 * np.pi, 256)
    detectors = jnp.asarray(40.5 * np.column_stack([np.cos(angles), np.sin(angles)]), jnp.float32)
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
    yield Measured("JAX, floor lookup", milliseconds, relative_difference(ours, np.asarray(theirs)))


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
    "gpu/pictures": [torch_pictures],
    "gpu/backproject-floor": [jax_backprojection],
    "gpu/backproject-linear": [jax_backprojection],
    "cpu/slope": [linked_peer("gdaldem", 8192, 2)],
    "cpu/rotate": [linked_peer("ITK", 256, 3)],
}


def measure(workload: Workload) -> Iterator[Measured]:
    for peer in PEERS.get(workload.name, []):
        try:
            yield from peer(workload)
        except ImportError as error:
            print(f"{workload.name}: {error.name} is not installed", file=sys.stderr)
