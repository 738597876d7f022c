"""Runs the manual's walk-throughs as they are written, and holds their results to what the inputs were made from."""

import csv
import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import diptych as dp
import numpy as np
import PIL.Image
import pytest
import rasterio
import rasterio.warp
from numpy.testing import assert_allclose

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    subprocess.run([sys.executable, DOCS / "example/downloads.py"], cwd=folder, check=True)
    return folder


@pytest.fixture
def do(downloads):
    def run(page, heading):
        shutil.copytree(downloads, ".", dirs_exist_ok=True)
        (section,) = (s for s in (DOCS / f"jobs/{page}.md").read_text().split("\n## ") if s.startswith(heading))
        names = {"dp": dp}
        for language, block in re.findall(r"```(sh|python)\n(.*?)```", section, re.DOTALL):
            if language == "sh":
                subprocess.run(["bash", "-ec", block], check=True)
            else:
                exec(block, names)  # noqa: S102
        return names

    return run


def rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def raster(path):
    with rasterio.open(path) as file:
        return file.read(1, masked=True)


def query(path, sql):
    with closing(sqlite3.connect(path)) as database:
        (table,) = database.execute("select table_name from gpkg_contents").fetchone()
        return database.execute(sql.format(table)).fetchall()


def width_in_millimetres(pdf):
    return float(re.search(rb"/MediaBox \[0 0 ([0-9.]+)", Path(pdf).read_bytes())[1]) * 25.4 / 72


def test_there_are_sixteen():
    assert sum(page.read_text().count("\n## ") for page in (DOCS / "jobs").iterdir()) == 16


def test_relief(do):
    do("terrain", "Lidar")
    assert width_in_millimetres("relief.pdf") == pytest.approx(130, abs=0.4)


def test_change(do):
    do("terrain", "Change")
    # What is shallower than 0.05 m is left out: that share of a Gaussian's volume.
    assert float(rows("volume.csv")[0]["integral"]) == pytest.approx(-2 * np.pi * 30**2 * (8 - 0.05), rel=0.003)


def test_avalanche_slopes(do):
    do("terrain", "Avalanche")
    outline = np.array(json.loads(Path("resort.geojson").read_text())["features"][0]["geometry"]["coordinates"][0])
    x, y = np.array(rasterio.warp.transform("EPSG:4326", "EPSG:32626", *outline.T))
    classes = rows("areas.csv")
    assert sum(float(row["size"]) for row in classes) == pytest.approx(abs(x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2, 1e-3)
    for row, low, high in zip(classes, (0, 30, 35, 40, 45), (30, 35, 40, 45, 90), strict=True):
        assert low <= float(row["minimum"]) and float(row["maximum"]) < high


def test_water(do):
    do("terrain", "Streams")
    assert 0.005 < (raster("streams.tif") > 0).mean() < 0.05
    for path in ("catchment.gpkg", "flood.gpkg"):
        assert query(path, "select distinct label from {}") == [(1,)]
        assert query(path, "select srs_id from gpkg_contents") == [(32626,)]


def test_viewshed(do):
    do("terrain", "What can be seen")
    row, column = np.nonzero(raster("seen.tif").filled(0))
    distances = 10 * np.hypot(column - 300, row - 615)
    assert distances.min() == 0 and 3000 < distances.max() <= 5000


def test_contour_map(do):
    do("terrain", "SRTM")
    heights = np.concatenate([np.fromfile(path, ">i2") for path in Path("srtm").iterdir()])
    levels = [level for (level,) in query("contours.gpkg", "select distinct elev from {} order by elev")]
    assert levels == [level for level in range(0, 9000, 250) if heights.min() < level < heights.max()]
    assert query("contours.gpkg", "select srs_id from gpkg_contents") == [(32626,)]
    assert width_in_millimetres("map.pdf") == pytest.approx(170, abs=0.4)


def test_preparing_and_scoring(do):
    do("scans", "Preparing")
    (pooled,) = rows("intensities.csv")
    scans = [(dp.read(f"scans/head{n}.nii.gz").numpy(), dp.read(f"truth/head{n}.nii.gz").numpy()) for n in range(3)]
    values = np.concatenate([scan[labels > 0] for scan, labels in scans])
    assert float(pooled["mean"]) == pytest.approx(values.mean(), 1e-5)
    assert float(pooled["p99.5"]) == pytest.approx(np.percentile(values, 99.5), 1e-5)
    assert min(float(row["dice"]) for row in rows("scores.csv")) > 0.97


def test_cells(do):
    do("scans", "Counting")
    assert len({row["region"] for row in rows("nuclei.csv")}) == 59


def test_fusion(do):
    do("scans", "An MR")
    fused, ct = dp.read("fused.nii.gz"), dp.read("ct.nii.gz")
    assert fused.shape[:3] == ct.shape and fused.axes == "zyxc"
    assert_allclose(fused.affine, ct.affine, atol=1e-4)
    assert Path("wiped.pdf").exists()


def test_patches(do):
    batch = do("training", "3D")["batch"]
    assert (batch.images.shape, batch.labels.shape) == ((2, 1, 32, 32, 32), (2, 32, 32, 32))


def test_classification(do):
    batch = do("training", "Classification")["batch"]
    assert batch.images.shape == (8, 3, 224, 224)
    assert batch.classes.tolist() == [int(Path(key).stem) % 2 for key in batch.keys]


def test_detection(do):
    assert len(do("training", "Detection")["batch"].boxes) == 8
    coco = json.loads(Path("augmented/annotations.json").read_text())
    files = {image["id"]: image["file_name"] for image in coco["images"]}
    assert len(coco["annotations"]) == 64
    for disc in coco["annotations"]:
        y, x = np.nonzero(np.asarray(PIL.Image.open(Path("augmented", files[disc["image_id"]]))).max(-1) > 135)
        left, top, width, height = disc["bbox"]
        assert_allclose(disc["keypoints"][:2], (x.mean() + 0.5, y.mean() + 0.5), atol=0.7)
        assert left - 1 <= x.min() and x.max() <= left + width and top - 1 <= y.min() and y.max() <= top + height


def brightest_place(image, values):
    index = np.unravel_index(np.argmax(values), values.shape)
    return (image.affine @ [*index[::-1], 1])[:3]


def test_oxygen_saturation(do):
    do("photoacoustics", "Oxygen")
    assert width_in_millimetres("so2.pdf") == pytest.approx(90, abs=0.4)
    assert all(0.5 < float(row["ratio_of_sums"]) < 1 for row in rows("so2.csv"))


def test_linear_probe(do):
    do("photoacoustics", "A linear")
    wires = dp.read("wires.nii")
    assert_allclose(brightest_place(wires, wires.numpy()), (-6, 0, 12), atol=0.2)


def test_moving_ring(do):
    do("photoacoustics", "A ring")
    body = dp.read("body.nii.gz")
    upper_half = body.numpy() * (np.arange(body.shape[1]) > body.shape[1] // 2)[:, None]
    for frame in (0, 11, 23):
        alone = upper_half * (np.arange(24) == frame)[:, None, None]
        assert_allclose(brightest_place(body, alone), (-3 + 0.25 * frame, 2, 0.5 * frame), atol=0.05)


def test_raster_scan(do):
    do("photoacoustics", "A raster")
    top = np.asarray(PIL.Image.open("top.tif"))
    assert top.shape == (120, 160) and top[:, 20].argmax() == 60 and top[:, 140].argmax() == 96
    assert top[60, 20] == pytest.approx(1, abs=0.1)
