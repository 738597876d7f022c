"""The loader beside DALI and batchgeneratorsv2, from files to tensors on the GPU, with all host work counted."""

import importlib.util
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import diptych as dp
import numpy as np
from patch_peer import milliseconds_for_patches
from picture_peers import MEAN, STD
from rows import Row

PHOTOGRAPHS, BATCH = 20480, 256


def milliseconds_for(epoch: Callable[[int], Iterable[Any]], warm: int = 1) -> float:
    """The median of three epochs, until the device is done."""
    import torch

    times = []
    for number in range(warm + 3):
        start = time.perf_counter()
        for _ in epoch(number):
            pass
        torch.cuda.synchronize()
        times.append(1e3 * (time.perf_counter() - start))
    return float(np.median(times[warm:]))


def write_photographs(folder: Path) -> None:
    """Crops of 500 x 375 with enough grain to take about 77 kB."""
    photo = dp.Recipe("resize size=750,562")("sample:photo", device="cpu").numpy()
    recipe = dp.Recipe("crop size=500,375 position=0..1,0..1 noise sigma=5")
    folder.mkdir(parents=True)

    def write(number: int) -> None:
        recipe(photo, sample=number, device="cpu").write(folder / f"{number}.jpg", quality=92)

    distinct = 2048
    with ThreadPoolExecutor() as pool:
        list(pool.map(write, range(distinct)))
    for number in range(distinct, PHOTOGRAPHS):
        (folder / f"{number}.jpg").write_bytes((folder / f"{number % distinct}.jpg").read_bytes())
    print(f"loader/imagenet: a JPEG has {(folder / '0.jpg').stat().st_size} bytes", file=sys.stderr)


def dali_milliseconds(root: Path, threads: int, hardware_share: float) -> float:
    from nvidia.dali import Pipeline, fn, types

    with Pipeline(batch_size=BATCH, num_threads=threads, device_id=0, prefetch_queue_depth=3) as pipeline:
        files, classes = fn.readers.file(file_root=str(root), random_shuffle=True)
        images = fn.decoders.image_random_crop(
            files, device="mixed", hw_decoder_load=hardware_share, random_area=[0.08, 1]
        )
        images = fn.resize(images, size=[224, 224], interp_type=types.INTERP_TRIANGULAR)
        images = fn.crop_mirror_normalize(images, mean=MEAN, std=STD, mirror=fn.random.coin_flip(), dtype=types.FLOAT16)
        pipeline.set_outputs(images, classes.gpu())
    milliseconds = milliseconds_for(lambda _: (pipeline.run() for _ in range(PHOTOGRAPHS // BATCH)))
    print(f"DALI with {threads} threads and {hardware_share} on the hardware: {milliseconds:.0f} ms", file=sys.stderr)
    return milliseconds


def photograph_rows(folder: Path) -> Iterator[Row]:
    write_photographs(folder / "train/all")
    source, recipe = dp.folders(folder / "train"), dp.Recipe.preset("imagenet")
    settings = [(threads, share) for threads in (4, len(os.sched_getaffinity(0))) for share in (0.8, 0.9, 1)]
    has_dali = importlib.util.find_spec("nvidia.dali") is not None
    theirs = min(dali_milliseconds(folder / "train", *each) for each in settings) if has_dali else 0
    expected = None
    variants: dict[str, dict[str, Any]] = {"-libjpeg": {"decoder": "cpu"}, "": {}, "-cached": {"cache": "16G"}}
    for name, options in variants.items():
        loader = dp.Loader(source, recipe, BATCH, dtype="float16", **options)
        ours = milliseconds_for(loader.epoch)
        images = next(loader.epoch(0)).images.float()
        expected = images if expected is None else expected
        apart = float((images - expected).norm() / expected.norm())
        yield Row(f"loader/imagenet{name}", ours, "DALI, at its best", theirs, apart, apart < 0.03)


def picture_rows(_: Path) -> Iterator[Row]:
    import torch

    pictures = torch.randint(0, 256, (BATCH, 512, 512, 3), dtype=torch.uint8, device="cuda")
    steps = "rotate angle=-30..30 crop size=224 hue angle=-40..40 saturation factor=0.5..1.5"
    recipe = dp.Recipe(f"{steps} normalize mean=123.675,116.28,103.53 std=58.395,57.12,57.375")
    loader = dp.Loader(pictures, recipe, BATCH, steps_per_epoch=200)
    batch = next(loader.epoch(0))
    alone = torch.utils.dlpack.from_dlpack(batch.recipe(7)(pictures[batch.indices[7]]))
    apart = float((batch.images[7].permute(1, 2, 0) - alone).abs().max())
    yield Row("loader/pictures", milliseconds_for(loader.epoch) / 200, "see gpu/pictures", 0, apart, apart == 0)


def patch_rows(folder: Path) -> Iterator[Row]:
    head = dp.Recipe("resize size=240,240,155")("sample:head")
    for name in ("imagesTr", "labelsTr"):
        (folder / name).mkdir()
    head.write(folder / "imagesTr/head_0000.nii.gz")
    head.labels.write(folder / "labelsTr/head.nii.gz")
    loader = dp.Loader(dp.nnunet(folder), dp.Recipe.preset("nnunet"), 2, steps_per_epoch=500, cache="1G")
    theirs = 0.0
    if importlib.util.find_spec("batchgeneratorsv2"):
        np.save(folder / "head.npy", head)
        np.save(folder / "labels.npy", head.labels)
        theirs = milliseconds_for_patches(folder / "head.npy", folder / "labels.npy", 1000, None)
    yield Row("loader/nnunet", milliseconds_for(loader.epoch), "batchgeneratorsv2, all cores", theirs)


def measure(folder: Path, pattern: str) -> Iterator[Row]:
    if not importlib.util.find_spec("torch") or dp.Recipe()("sample:photo").device == "cpu":
        return
    for name, rows in {
        "loader/imagenet": photograph_rows,
        "loader/pictures": picture_rows,
        "loader/nnunet": patch_rows,
    }.items():
        if re.search(pattern, name):
            yield from rows(folder)
