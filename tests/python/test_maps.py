import json

import diptych as dp
import numpy as np
from numpy.testing import assert_array_equal


def test_polygons_are_a_layer_and_labels_become_polygons(tmp_path, device):
    dem = dp.read("sample:terrain")
    classes = dp.Recipe("blur sigma=100 classify breaks=1000,1500")(dem, device=device)
    classes.write(tmp_path / "classes.gpkg")
    polygons = dp.read(tmp_path / "classes.gpkg", field="label")
    drawn = dp.Recipe("formula value=zones")(dem, layers={"zones": polygons}, device=device).numpy()
    assert_array_equal(drawn, np.where(classes.numpy() == 255, 0, classes.numpy()))


def test_contours_are_written_whatever_follows_them(tmp_path, device):
    dem = dp.read("sample:terrain")
    shade = dp.Recipe("contours interval=500 hillshade")(dem, device=device)
    shade.write(tmp_path / "lines.geojson")
    heights = {line["properties"]["elev"] for line in json.loads((tmp_path / "lines.geojson").read_text())["features"]}
    low, high = np.nanmin(dem.numpy()), np.nanmax(dem.numpy())
    assert heights == {level for level in range(0, 9000, 500) if low < level < high}
