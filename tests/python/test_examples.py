import re
import subprocess
import sys
from pathlib import Path

import PIL.Image
import pytest

DOCS = Path(__file__).parents[2] / "docs"


def run(*words):
    return subprocess.check_output([sys.executable, *map(str, words)], text=True)


def losses_in(output):
    return [float(loss) for loss in re.findall(r"loss ([0-9.]+)", output)]


def test_the_classifier_learns_on_two_ranks_that_see_every_item_once():
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", "--master-port=29631"]
    output = run(*torchrun, DOCS / "example/classify.py", "--items=301", "--epochs=4")
    losses = losses_in(output)
    assert losses[-1] < 0.7 * losses[0]
    assert output.count("301 items, each once") == 4


def test_the_unet_learns(device):
    losses = losses_in(run(DOCS / "example/segment.py", "--patch=24", "--steps=15", "--epochs=3", f"--device={device}"))
    assert losses[-1] < 0.7 * losses[0]


def test_the_gallery_has_a_row_for_each_augmentation():
    run(DOCS / "example/gallery.py")
    assert PIL.Image.open("gallery.png").size == (6 * 128, 11 * 128)


@pytest.mark.filterwarnings("ignore::diptych.DiptychWarning")
def test_the_manual_runs(photos):
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL):
        if "dp.show" not in block:
            exec(block, names)  # noqa: S102
    assert names["batch"].images.shape[1:] == (3, 224, 224)
