import os
import pickle
import subprocess
import sys

import diptych as dp
import numpy as np
import rasterio
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal

SIDE = 13000


def write_dem():
    """More than a worker's memory."""
    place = {"crs": "EPSG:32610", "transform": rasterio.Affine(10, 0, 500000, 0, -10, 4000000)}
    with rasterio.open("dem.tif", "w", "GTiff", SIDE, SIDE, 1, dtype="float32", tiled=True, **place) as file:
        for top in range(0, SIDE, 1000):
            rows = np.cos(np.arange(top, top + 1000) / 71, dtype=np.float32)[:, None]
            file.write(
                300 * rows * np.sin(np.arange(SIDE) / 97, dtype=np.float32), 1, window=((top, top + 1000), (0, SIDE))
            )


def test_a_cluster_shades_a_map_larger_than_a_worker(command):
    write_dem()
    command("apply dem.tif hillshade -o shade.npy --device cpu")
    expected = np.load("shade.npy", mmap_mode="r")
    shade = dp.to_dask(dp.Recipe("hillshade")(dp.read("dem.tif", memory="64M"), device="cpu"))
    limit = 600_000_000
    assert 4 * SIDE**2 > limit
    options = {"threads_per_worker": 1, "memory_limit": limit, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster):
        for top in range(0, SIDE, 4096):
            assert np.array_equal(shade[top : top + 4096].compute(), expected[top : top + 4096])


def test_reductions_are_made_once_beforehand():
    values = np.random.default_rng(0).random((2000, 600), np.float32)
    np.save("a.npy", values)
    out = dp.Recipe("stretch low=2% high=98% blur normalize")("a.npy", device="cpu")
    expected, carried = out[:100], pickle.dumps(dp.to_dask(out, chunks=100))
    assert_array_equal(pickle.loads(carried)[:100].compute(), expected)

    # A worker that measured the file again would now find other statistics.
    then = os.stat("a.npy")
    values[1000:] = 50
    np.save("a.npy", values)
    os.utime("a.npy", ns=(then.st_atime_ns, then.st_mtime_ns))
    script = "import pickle, sys; pickle.dump(pickle.load(sys.stdin.buffer)[:100].compute(), sys.stdout.buffer)"
    assert_array_equal(pickle.loads(subprocess.check_output([sys.executable, "-c", script], input=carried)), expected)
