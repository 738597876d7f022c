"""Writes the synthetic inputs of the walk-throughs into the working folder, in the forms that such data is sent in."""

import json
import struct
import tarfile
import zipfile
from pathlib import Path
from typing import Any

import diptych as dp
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
random = np.random.default_rng(0)


def bump(distance: Array, width: float) -> Array:
    return np.asarray(np.exp(-0.5 * (distance / width) ** 2))


def write_lidar() -> None:
    """A hill fort, barrows and old fields on cells of 1 m, as two zipped lists of points with gaps."""
    y, x = np.mgrid[0:400, 0:600] + 0.5
    fort = np.hypot((x - 210) / 1.25, y - 215)
    ground = 140 + 9 * bump(fort, 110) + 0.01 * x + 0.012 * random.standard_normal(x.shape)
    gate = 1 - bump(y - 200, 5) * (x > 210)
    for radius in (62, 84):
        ground += gate * (0.9 * bump(fort - radius, 2.5) - 0.8 * bump(fort - radius - 7, 2.5))
    for east, north, radius in ((455, 320, 10), (492, 337, 8), (531, 345, 12)):
        barrow = np.hypot(x - east, y - north)
        ground += 0.8 * bump(barrow, radius / 2) - 0.25 * bump(barrow - 1.3 * radius, 1.2)
    field = np.exp(-(((x - 475) / 85) ** 8) - ((y - 120) / 90) ** 8)
    ground += 0.12 * field * np.sin(0.7 * (x + 0.25 * y + 4 * np.sin(y / 45)))
    measured = (random.random(x.shape) > 0.01) & (np.hypot(x - 300, y - 40) > 9)
    Path("lidar").mkdir()
    for name, half in (("west", x < 300), ("east", x > 300)):
        points = np.stack([x + 497000, y + 5100000, ground], -1)[half & measured]
        with zipfile.ZipFile(f"lidar/{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(f"{name}.xyz", "".join(f"{e} {n} {z:.2f}\n" for e, n, z in points.tolist()))


def write_surveys() -> None:
    """A slope on two grids. In the later survey a quarry has taken 2π × 8 × 30² = 45,239 m³ out of it."""
    for year, cell, depth in ((2019, 2.5, 0), (2024, 1, 8)):
        x, y = np.meshgrid(np.arange(cell / 2, 500, cell), np.arange(cell / 2, 400, cell))
        ground = 300 + 0.1 * x + 12 * np.sin(x / 90) * np.cos(y / 70) - depth * bump(np.hypot(x - 260, y - 190), 30)
        survey = dp.Image(ground, kind="elevation", spacing=(cell, cell), origin=(498000, 5101000), crs="EPSG:32626")
        survey.write(f"survey-{year}.tif")


def write_mountains() -> None:
    """The built-in range as a GeoTIFF with a polygon in degrees, and stretched over two SRTM tiles."""
    dp.read("sample:terrain").write("dem.tif")
    outline = [[-27.06, 46.03], [-27.0, 46.018], [-26.94, 46.04], [-26.95, 46.085], [-27.035, 46.09], [-27.06, 46.03]]
    resort = {"type": "Feature", "properties": {"name": "Resort"}}
    resort["geometry"] = {"type": "Polygon", "coordinates": [outline]}
    Path("resort.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [resort]}))
    heights = dp.Recipe("blur sigma=20 resize size=2401,1201")("sample:terrain").numpy()
    Path("srtm").mkdir()
    for name, first in (("N46W029", 0), ("N46W028", 1200)):
        np.nan_to_num(heights[:, first : first + 1201], nan=-32768).round().astype(">i2").tofile(f"srtm/{name}.hgt")


def write_scans() -> None:
    """Three heads on grids of their own with their labels; one patient's CT, MR and follow-up; and cells."""
    for folder in ("scans", "truth"):
        Path(folder).mkdir()
    for number, spacing in enumerate(("2,2,3", "1.5,1.5,3", "2,2,2.5")):
        head = dp.Recipe(f"rotate z=-15..15 elastic resample spacing={spacing}")("sample:head", sample=number)
        head.write(f"scans/head{number}.nii.gz")
        head.labels.write(f"truth/head{number}.nii.gz")
    dp.read("sample:head").write("mr.nii.gz")
    dp.Recipe("gamma value=2.5 resample spacing=1.5,1.5,3")("sample:head").write("ct.nii.gz")
    dp.Recipe("elastic sigma=15 strength=1.5")("sample:head").write("follow-up.nii.gz")
    dp.read("sample:cells").write("cells.ome.tif")


def write_pictures() -> None:
    """Red and blue discs: as class folders, as a shard, and with COCO's boxes and their centres as keypoints."""
    coco: dict[str, list[Any]] = {"images": [], "annotations": []}
    coco["categories"] = [
        {"id": n + 1, "name": name, "keypoints": ["centre"]} for n, name in enumerate(("blue", "red"))
    ]
    y, x = np.mgrid[0:240, 0:320] + 0.5
    with tarfile.open("train.tar", "w") as shard:
        for number in range(16):
            kind, (cx, cy, r) = number % 2, random.integers((110, 90, 15), (210, 150, 35)).tolist()
            name = f"{('blue', 'red')[kind]}/{number}.jpg"
            picture = np.where((np.hypot(x - cx, y - cy) < r)[..., None], ((40, 90, 240), (240, 70, 40))[kind], 30)
            Path("train", name).parent.mkdir(parents=True, exist_ok=True)
            dp.Image(picture.astype(np.uint8)).write(f"train/{name}")
            shard.add(f"train/{name}", f"{number}.jpg")
            (label := Path("label")).write_text(str(kind))
            shard.add(label, f"{number}.cls")
            label.unlink()
            coco["images"].append({"id": number, "file_name": name, "width": 320, "height": 240})
            disc = {"bbox": [cx - r, cy - r, 2 * r, 2 * r], "keypoints": [cx, cy, 2]}
            coco["annotations"].append({"id": number, "image_id": number, "category_id": kind + 1, **disc})
    Path("train.json").write_text(json.dumps(coco))


def traces_of(absorbers: Array, detectors: Array, microseconds: Array, speed: float) -> Array:
    """Of Gaussian balls 0.1 mm wide, in closed form; a row for each detector. The speed is in mm/µs."""
    distance = np.linalg.norm(detectors[:, None] - absorbers, axis=-1)[..., None]
    ahead = distance - speed * microseconds
    return np.asarray((ahead * bump(ahead, 0.1) / distance).sum(1), np.float32)


def write_mat(path: str, name: bytes, singles: Array) -> None:
    def element(kind: int, data: bytes) -> bytes:
        return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)

    parts = [
        (6, struct.pack("<II", 7, 0)),
        (5, struct.pack("<ii", *singles.shape)),
        (1, name),
        (7, singles.tobytes("F")),
    ]
    matrix = element(14, b"".join(element(*part) for part in parts))
    Path(path).write_bytes(b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM" + matrix)


def write_photoacoustic_scans() -> None:
    """Three wires under a probe at 1540 m/s; a ring moved along two vessels; and a raster over a forked one."""
    probe = np.stack([0.3 * (np.arange(128) - 63.5), np.zeros(128)], -1)
    wires = np.array([[-6, 12], [0, 17], [5, 22]])
    write_mat("line.mat", b"rf", traces_of(wires, probe, 6 + np.arange(800) / 40, 1.54).T)

    angles = np.arange(128) * 2 * np.pi / 128
    ring = 20 * np.stack([np.cos(angles), np.sin(angles)], -1)
    slices = [np.array([[-3 + 0.25 * frame, 2], [3 * np.cos(frame / 5), -2]]) for frame in range(24)]
    np.save("ring.npy", [traces_of(vessels, ring, np.arange(800) / 40, 1.5) for vessels in slices])

    y, x, sample = np.ogrid[0:120, 0:160, 0:256]
    fork = 0.45 * np.maximum(x - 60, 0)
    vessel = np.maximum(bump(y - 60 - fork, 3), 0.6 * bump(y - 60 + fork, 2))
    np.save("raster.npy", (vessel * np.sin(1.2 * sample) * bump(sample - 80 - x / 2, 6)).astype(np.float32))


if __name__ == "__main__":
    for write in (write_lidar, write_surveys, write_mountains, write_scans, write_pictures, write_photoacoustic_scans):
        write()
