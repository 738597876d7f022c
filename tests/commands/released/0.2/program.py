"""A program as it was written against release 0.2.0. Later releases must run it, and print the same."""

import pickle
from pathlib import Path

import diptych as dp
import numpy as np

plane = dp.Image(
    np.tile(np.arange(0, 80, 10, dtype=np.float32), (6, 1)), kind="elevation", spacing=(10, 10), crs="EPSG:32626"
)
slope = dp.Recipe("slope")(plane, device="cpu")
slope.write("slope.tif")
stored = dp.read("slope.tif")
print(stored.shape, stored.axes, stored.spacing, stored.dtype, round(float(stored[2, 3])))

doubled = dp.Recipe("formula value=a*v+old a=1").set({"formula.a": 2}) + dp.Recipe("flip axes=x")
print(pickle.loads(pickle.dumps(doubled))(plane, layers={"old": plane}).numpy()[0, :3].tolist())

Path("steps.json").write_text('{"format": 1, "steps": [{"op": "crop", "start": [2, 1], "size": [4, 4]}]}')
items = np.arange(4, dtype=np.uint8)[:, None, None, None] * np.ones((4, 6, 8, 3), np.uint8)
loader = dp.Loader(
    items,
    dp.Recipe.load("steps.json"),
    batch_size=2,
    classes=[5, 6, 7, 8],
    boxes=[[[3, 2, 5, 4]]] * 4,
    shuffle=False,
    dtype="float32",
    tensors="numpy",
    device="cpu",
)
for batch in loader.epoch(0):
    print(
        batch.images.shape, float(batch.images.mean()), batch.classes.tolist(), batch.boxes and batch.boxes[0].tolist()
    )

try:
    dp.Recipe("no-such-step")
except dp.Error as error:
    print(isinstance(error, ValueError))
