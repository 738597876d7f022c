"""The augmentations of DALI's gallery, a row for each, with six draws."""

import diptych as dp
import numpy as np

AUGMENTATIONS = [
    "",
    "resized-crop size=128",
    "rotate angle=-45..45",
    "sphere",
    "water amplitude=2..5,2..5 wavelength=40,40",
    "jitter",
    "flip axes=x p=0.5 flip axes=y p=0.5",
    "hue angle=-90..90",
    "saturation factor=0..2",
    "brightness factor=0.5..1.5",
    "contrast factor=0.5..1.5",
]
rows = []
for steps in AUGMENTATIONS:
    recipe = dp.Recipe(f"resize size=128 crop size=128 {steps}")
    (batch,) = dp.Loader(["sample:photo"], recipe, 6, steps_per_epoch=1, tensors="numpy", channels_first=False)
    rows.append(np.hstack(batch.images))
dp.Image(np.vstack(rows)).write("gallery.png", overwrite=True)
