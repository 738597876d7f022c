import os
import subprocess
import sys
import textwrap

import diptych as dp
import numpy as np
import PIL.Image

SHOW = textwrap.dedent("""
    import subprocess, threading, diptych, numpy

    def leave():
        subprocess.run("xdotool search --sync --onlyvisible --name image. windowfocus --sync".split(), check=True)
        subprocess.run("xdotool sleep 2 key ctrl+q".split(), check=True)

    threading.Thread(target=leave, daemon=True).start()
    print(repr(diptych.show(diptych.Image(numpy.eye(40, dtype="f"), kind="elevation", spacing=(2, 2)))))
""")


def on_a_display(*command):
    homes = {name: os.getcwd() for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME")}
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24", "timeout", "120"]
    return subprocess.check_output([*screen, *command], text=True, env={**os.environ, **homes})


def test_show_returns_the_recipe_as_it_was_left():
    # With no recipe, the window itself adds a hillshade to heights.
    assert on_a_display(sys.executable, "-c", SHOW) == "Recipe('hillshade')\n"


def test_a_saved_sample_opens_in_the_window():
    (batch,) = dp.Loader(
        [np.full((64, 64, 3), (200, 0, 0), np.uint8)], "hue angle=0..0.001 channels pick=2,1,0", tensors="numpy"
    )
    batch.save(0, "bad.diptych")
    on_a_display("diptych", "bad.diptych", "--screenshot", "window.png")
    colours = {colour[:3] for count, colour in PIL.Image.open("window.png").getcolors(1 << 20) if count > 20000}
    assert {(200, 0, 0), (0, 0, 200)} <= colours
