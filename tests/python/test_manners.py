import functools
import http.server
import re
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import diptych as dp
import pytest


def python(script):
    ended = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], capture_output=True, text=True, check=False)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def test_importing_starts_nothing_and_needs_only_numpy():
    python("""
        import os, signal, sys, numpy
        state = lambda: (len(os.listdir("/proc/self/task")), dict(os.environ), signal.getsignal(signal.SIGINT))
        before = state()
        import diptych
        assert state() == before
        assert "libcuda." not in open("/proc/self/maps").read()
        assert not {"torch", "dask", "cupy", "jax"} & set(sys.modules)
    """)


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.mark.parametrize("imports", ["diptych, rasterio, h5py", "h5py, rasterio, diptych"])
def test_others_keep_their_gdal_and_ours_stays_confined(tmp_path, imports):
    pytest.importorskip("rasterio")
    dp.Recipe("crop size=16")("sample:terrain").write("dem.tif")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        remote = f"/vsicurl/http://127.0.0.1:{server.server_port}/dem.tif"
        Path("remote.vrt").write_text(
            '<VRTDataset rasterXSize="16" rasterYSize="16"><VRTRasterBand dataType="Float32" band="1">'
            f"<SimpleSource><SourceFilename>{remote}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
        )
        python(f"""
            import os
            os.environ.update(no_proxy="127.0.0.1", GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR")
            import {imports}, pytest
            ours = diptych.read("dem.tif").numpy()
            assert (rasterio.open("remote.vrt").read(1) == ours).all()
            with pytest.raises(diptych.FileError):
                diptych.read("remote.vrt").numpy()
            diptych.Recipe("select frames=0 backproject speed=1480")("sample:photoacoustic").write("image.h5")
            assert len(h5py.File("image.h5")) > 0
        """)
        server.shutdown()


@pytest.mark.parametrize(
    "work",
    [
        "endless.write('a.tif')",
        "[None for _ in diptych.Loader([endless[:9, :9]], slow, tensors='numpy', steps_per_epoch=10**9)]",
    ],
)
def test_work_releases_the_gil_and_ctrl_c_stops_it(work):
    said = python(f"""
        import os, signal, threading, diptych
        endless = diptych.Recipe("resize size=60000 sky-view radius=200")("sample:terrain", device="cpu")
        slow = "resize size=500 blur sigma=9"
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {work}
        except KeyboardInterrupt:
            print("stopped", os.listdir())
    """)
    assert said == "stopped []\n"


def test_the_stubs_name_all_of_the_module():
    stubs = (Path(dp.__file__).parent / "_core.pyi").read_text()
    owners = [dp._core, *(each for each in vars(dp._core).values() if isinstance(each, type))]
    names = {name for owner in owners for name in vars(owner) if not name.startswith("_")}
    assert names == set(re.findall(r"(?:def |class |^)([a-zA-Z]\w*)[(:]", stubs, re.MULTILINE))
    assert (Path(dp.__file__).parent / "py.typed").exists()


@pytest.mark.parametrize(
    "ending",
    [
        "threading.Thread(target=lambda: [None for _ in batches], daemon=True).start(); time.sleep(0.2)",
        "child = os.fork()\nif child: assert os.waitpid(child, 0)[1] == 0\nelse: pytest.raises(diptych.UsageError, next, batches)",
    ],
)
def test_a_process_ends_cleanly_in_the_middle_of_an_epoch(ending):
    start = "import os, threading, time, diptych, pytest\n"
    start += "batches = iter(diptych.Loader(['sample:photo'], 'blur', tensors='numpy', steps_per_epoch=10**9))\n"
    python(f"{start}next(batches)\n{ending}")
