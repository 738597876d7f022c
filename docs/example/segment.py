"""Trains a small 3D U-Net on `nnunet` patches of generated heads."""

import argparse
from pathlib import Path

import diptych as dp
import torch
from torch import nn


def write_heads(dataset: Path, count: int, side: int) -> None:
    """In nnU-Net's layout."""
    for folder in ("imagesTr", "labelsTr"):
        (dataset / folder).mkdir(parents=True)
    vary = dp.Recipe(f"rotate z=-20..20 elastic resize size={side}")
    for number in range(count):
        head = vary("sample:head", sample=number)
        head.write(dataset / f"imagesTr/head{number}_0000.nii.gz")
        head.labels.write(dataset / f"labelsTr/head{number}.nii.gz")


def block(before: int, after: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv3d(before, after, 3, stride, 1), nn.InstanceNorm3d(after, affine=True), nn.LeakyReLU())


class UNet(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.enter = block(1, 8)
        self.below = nn.Sequential(block(8, 16, 2), block(16, 16), nn.ConvTranspose3d(16, 8, 2, 2))
        self.leave = nn.Sequential(block(16, 8), nn.Conv3d(8, classes, 1))

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        fine = self.enter(images)
        scores: torch.Tensor = self.leave(torch.cat([fine, self.below(fine)], 1))
        return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patch", type=int, default=64)
    parser.add_argument("--steps", type=int, default=50)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--device", default="auto")
    given = parser.parse_args()
    if not Path("heads").exists():
        write_heads(Path("heads"), 3, 3 * given.patch // 2)

    recipe = dp.Recipe.preset("nnunet").set({"object-crop.size": given.patch})
    loader = dp.Loader(dp.nnunet("heads"), recipe, 2, steps_per_epoch=given.steps, device=given.device, cache="2G")
    torch.manual_seed(0)
    model = UNet(int(dp.read("sample:head").labels.numpy().max()) + 1).to(loader.device)
    optimiser = torch.optim.Adam(model.parameters(), 1e-2)
    for epoch in range(given.epochs):
        losses = []
        for batch in loader.epoch(epoch):
            loss = nn.functional.cross_entropy(model(batch.images), batch.labels)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            losses.append(loss.item())
        print(f"epoch {epoch}: loss {sum(losses) / len(losses):.3f}")


if __name__ == "__main__":
    main()
