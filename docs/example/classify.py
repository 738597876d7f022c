"""Trains a classifier from an LMDB of generated shapes. It runs alone, or under `torchrun --nproc-per-node N`."""

import argparse
import io
import os
import random
from pathlib import Path

import diptych as dp
import lmdb
import torch
import torch.distributed as dist
from PIL import Image, ImageDraw
from torch import nn

RECIPE = dp.Recipe("rotate angle=-15..15 crop size=48 position=0..1,0..1 flip axes=x p=0.5 hue angle=-30..30 normalize")


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def write_shapes(path: Path, count: int) -> None:
    """Level bars, upright bars and discs, as Caffe's Datum records of JPEGs."""
    with lmdb.open(str(path), map_size=1 << 30) as database, database.begin(write=True) as records:
        for number in range(count):
            label, x, y = number % 3, random.randint(24, 40), random.randint(24, 40)
            wide, tall = ((18, 4), (4, 18), (12, 12))[label]
            picture = Image.new("RGB", (64, 64), tuple(random.randint(0, 90) for _ in "rgb"))
            ImageDraw.Draw(picture).ellipse(
                (x - wide, y - tall, x + wide, y + tall), tuple(random.randint(150, 255) for _ in "rgb")
            )
            picture.save(file := io.BytesIO(), "jpeg")
            datum = b"\x22" + varint(file.tell()) + file.getvalue() + b"\x28" + varint(label) + b"\x38\x01"
            records.put(b"%08d.jpg" % number, datum)


def block(before: int, after: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(before, after, 3, 2, 1), nn.BatchNorm2d(after), nn.ReLU())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=6000)
    parser.add_argument("--epochs", type=int, default=5)
    given = parser.parse_args()
    rank, world = int(os.environ.get("RANK", "0")), int(os.environ.get("WORLD_SIZE", "1"))
    gpus = torch.cuda.device_count()
    device = f"cuda:{rank % gpus}" if gpus else "cpu"
    random.seed(0)
    torch.manual_seed(0)
    if rank == 0 and not Path("shapes").exists():
        write_shapes(Path("shapes"), given.items)

    model: nn.Module = nn.Sequential(
        block(3, 16), block(16, 32), block(32, 64), nn.AdaptiveMaxPool2d(1), nn.Flatten(), nn.Linear(64, 3)
    )
    model.to(device)
    if world > 1:
        dist.init_process_group("gloo")
        model = nn.parallel.DistributedDataParallel(model)
    optimiser = torch.optim.Adam(model.parameters(), 3e-3)
    loader = dp.Loader(dp.lmdb("shapes"), RECIPE, 32, seed=7, device=device, rank=rank, world_size=world, cache="1G")

    for epoch in range(given.epochs):
        visits, losses = torch.zeros(len(loader.source)), []
        for batch in loader.epoch(epoch):
            loss = nn.functional.cross_entropy(model(batch.images), batch.classes)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            losses.append(loss.item())
            visits[[index for index, repeat in zip(batch.indices, batch.repeats, strict=True) if not repeat]] += 1
        if world > 1:
            dist.all_reduce(visits)
        if rank == 0:
            seen = "each once" if visits.eq(1).all() else "unevenly"
            print(f"epoch {epoch}: loss {sum(losses) / len(losses):.3f} over {len(visits)} items, {seen}")
    if world > 1:
        dist.destroy_process_group()


if __name__ == "__main__":
    main()
