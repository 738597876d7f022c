"""The peers of the workload on 256 pictures."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from rows import Array, Measured, Workload, relative_difference
from timing import timed

MEAN, STD = [123.675, 116.28, 103.53], [58.395, 57.12, 57.375]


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
    mean, std = on_gpu(MEAN)[:, None, None], on_gpu(STD)[:, None, None]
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


def dali_pictures(workload: Workload) -> Iterator[Measured]:
    """DALI twists the colours once and rounds to bytes between its operators, so it agrees less closely."""
    import torch
    from nvidia.dali import Pipeline, fn, types

    pictures = torch.from_numpy(workload.array(".in", (256, 512, 512, 3), np.uint8)).cuda()
    cos, sin = (f(np.radians(workload.drawn("rotate", "angle"))) for f in (np.cos, np.sin))
    maps = np.stack([cos, -sin, 256 - 112 * (cos - sin), sin, cos, 256 - 112 * (sin + cos)], 1).reshape(-1, 2, 3)

    def always(values: Array) -> Any:
        return fn.external_source([values.astype(np.float32)], cycle=True)

    with Pipeline(batch_size=256, num_threads=8, device_id=0, prefetch_queue_depth=2) as pipeline:
        images = fn.external_source([pictures], cycle=True, device="gpu", layout="HWC", no_copy=True)
        images = fn.warp_affine(images, matrix=always(maps), size=[224, 224], fill_value=0)
        hue, saturation = workload.drawn("hue", "angle"), workload.drawn("saturation", "factor")
        images = fn.color_twist(images, hue=always(hue), saturation=always(saturation))
        pipeline.set_outputs(
            fn.crop_mirror_normalize(images, mean=MEAN, std=STD, dtype=types.FLOAT, output_layout="HWC")
        )

    # It works ahead, so only a stream of batches has a time.
    milliseconds, batches = timed(lambda: [pipeline.run() for _ in range(20)][-1], torch.cuda.synchronize)
    theirs = np.array(batches[0].as_cpu().as_array())
    yield Measured("DALI", milliseconds / 20, relative_difference(workload.array(".out", theirs.shape), theirs), 0.03)
