"""The peers of the workloads on volumes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from rows import Array, Measured, Workload, relative_difference
from timing import timed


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
