"""The `nnunet` preset's augmentation by batchgeneratorsv2, with a process on each core, as nnU-Net runs it."""

import functools
import multiprocessing
import os
import time
from pathlib import Path
from typing import Any

import numpy as np

SIDE = 128


@functools.cache
def augmentation() -> Any:
    from batchgeneratorsv2.transforms.intensity.brightness import MultiplicativeBrightnessTransform
    from batchgeneratorsv2.transforms.intensity.contrast import ContrastTransform
    from batchgeneratorsv2.transforms.intensity.gamma import GammaTransform
    from batchgeneratorsv2.transforms.intensity.gaussian_noise import GaussianNoiseTransform
    from batchgeneratorsv2.transforms.noise.gaussian_blur import GaussianBlurTransform
    from batchgeneratorsv2.transforms.spatial.low_resolution import SimulateLowResolutionTransform
    from batchgeneratorsv2.transforms.spatial.mirroring import MirrorTransform
    from batchgeneratorsv2.transforms.spatial.spatial import SpatialTransform
    from batchgeneratorsv2.transforms.utils.compose import ComposeTransforms
    from batchgeneratorsv2.transforms.utils.random import RandomTransform

    # Labels take their nearest value, as ours do; nnU-Net's own choice is slower.
    turn = {"p_rotation": 0.2, "rotation": (-np.pi / 6, np.pi / 6), "p_scaling": 0.2, "scaling": (0.7, 1.4)}
    steps = [
        (1, SpatialTransform((SIDE,) * 3, SIDE // 2, True, mode_seg="nearest", bg_style_seg_sampling=False, **turn)),
        (0.1, GaussianNoiseTransform((0, 0.1))),
        (0.2, GaussianBlurTransform((0.5, 1))),
        (0.15, MultiplicativeBrightnessTransform((0.75, 1.25), True)),
        (0.15, ContrastTransform((0.75, 1.25), True, True)),
        (0.25, SimulateLowResolutionTransform((0.5, 1), True, True, ())),
        (0.1, GammaTransform((0.7, 1.5), 1, True, 1, 1)),
        (0.3, GammaTransform((0.7, 1.5), 0, True, 1, 1)),
        (1, MirrorTransform((0, 1, 2))),
    ]
    return ComposeTransforms([RandomTransform(step, probability) for probability, step in steps])


@functools.cache
def volume(path: Path, normalised: bool) -> Any:
    import torch

    torch.set_num_threads(1)
    values = np.load(path)[None]
    return torch.from_numpy(((values - values.mean()) / values.std()).astype(np.float32) if normalised else values)


def make_patch(image: Path, labels: Path, out: Path | None, number: int) -> None:
    patch = augmentation()(image=volume(image, True), segmentation=volume(labels, False))
    for name, values in patch.items():
        if out:
            np.save(out / f"{name}-{number}.npy", values[0].numpy())


def milliseconds_for_patches(image: Path, labels: Path, count: int, out: Path | None) -> float:
    """Starting the workers and loading the volume are left out. With no folder, the patches go nowhere."""
    workers, work = len(os.sched_getaffinity(0)), functools.partial(make_patch, image, labels, out)
    with multiprocessing.get_context("spawn").Pool(workers) as pool:
        pool.map(work, range(4 * workers), 4)
        start = time.perf_counter()
        pool.map(work, range(count), 1)
        return 1e3 * (time.perf_counter() - start)
