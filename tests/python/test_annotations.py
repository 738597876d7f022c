import json
from pathlib import Path

import diptych as dp
import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_allclose

BLANK = np.zeros((1, 60, 100), np.float32)


def moved(steps, items=BLANK, device="cpu", **options):
    (batch,) = dp.Loader(items, steps, len(items), device=device, **options)
    return batch


def test_affine_steps_move_them_exactly():
    batch = moved(
        "flip axes=x crop start=10,5 size=50,40 resize size=100,20", boxes=[[[60, 10, 80, 30, 7]]], points=[[[70, 15]]]
    )
    assert batch.boxes[0].tolist() == [[20, 2.5, 60, 12.5, 7]]
    assert batch.points[0].tolist() == [[40, 5]]
    assert moved("rotate angle=90 canvas=grow", points=[[[100, 0]]]).points[0].tolist() == [[0, 0]]


def test_boxes_are_clipped_and_dropped():
    boxes = [[[40, 0, 60, 10, 1], [48, 0, 60, 10, 2], [50, 0, 60, 10, 3]]]
    assert moved("crop start=0,0 size=50,50", boxes=boxes).boxes[0][:, 4].tolist() == [1, 2]
    assert moved("crop start=0,0 size=50,50", boxes=boxes, min_visible=0.5).boxes[0].tolist() == [[40, 0, 50, 10, 1]]


@pytest.mark.parametrize(
    ("shape", "steps"),
    [
        ((90, 120), "elastic sigma=12 strength=2 rotate angle=15"),
        ((90, 120), "water amplitude=4,4 wavelength=60,60"),
        ((90, 120), "sphere"),
        ((90, 120), "perspective amount=0.4"),
        ((40, 44, 48), "rotate x=10 elastic sigma=8 strength=1.5"),
    ],
)
def test_a_point_stays_on_its_content_through_smooth_steps(device, shape, steps):
    """Each cell holds its own position, so the result says where any place came from."""
    import torch

    size = np.array(shape[::-1])
    positions = np.stack(np.indices(shape, np.float32)[::-1], -1) + 0.5
    points = size * np.random.default_rng(0).uniform(0.35, 0.65, (30, len(shape)))
    batch = moved(steps, [positions], device, points=[points])
    grid = (
        (2 * batch.points[0].cpu() / torch.tensor(size) - 1).float().reshape(1, *[1] * (len(shape) - 1), -1, len(shape))
    )
    found = torch.nn.functional.grid_sample(batch.images.cpu(), grid, align_corners=False).reshape(len(shape), -1).T
    assert_allclose(found, points, atol=0.05)
    assert np.abs(batch.points[0].cpu().numpy() - points).max() > 1


def test_what_was_cut_away_on_the_way_stays_away():
    boxes = [[[0, 0, 10, 10, 1], [30, 25, 50, 30, 2]]]
    assert moved("crop size=20 blur crop size=100,60", boxes=boxes).boxes[0].tolist() == [[40, 25, 50, 30, 2]]
    assert len(moved("crop size=20 crop size=100,60", boxes=boxes).boxes[0]) == 2


def test_a_box_holds_its_bent_content():
    picture = BLANK.copy()
    picture[0, 15:45, 20:70] = 1
    batch = moved("water amplitude=4,4 wavelength=50,50", picture, boxes=[[[20, 15, 70, 45]]])
    rows, columns = np.nonzero(batch.images[0, 0].numpy() > 0.5)
    assert_allclose(batch.boxes[0][0], [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1], atol=1)


def test_a_step_that_cannot_move_them_says_so():
    with pytest.raises(dp.UsageError, match="jitter.*cannot follow"):
        moved("jitter", points=[[[1, 1]]])
    with pytest.raises(dp.UsageError, match="backproject.*cannot follow"):
        moved("select frames=0 wavelengths=800 backproject", ["sample:photoacoustic"], points=[[[1, 1]]])


@pytest.fixture
def pictures():
    Path("set/images").mkdir(parents=True)
    for name in "ab":
        PIL.Image.new("RGB", (100, 60)).save(f"set/images/{name}.png")


def test_coco_is_read_and_written(pictures, command):
    coco = {
        "images": [
            {"id": 4 + i, "file_name": f"{name}.png", "width": 100, "height": 60} for i, name in enumerate("ab")
        ],
        "annotations": [{"id": 1, "image_id": 4, "category_id": 18, "bbox": [10, 20, 30, 5], "keypoints": [12, 21, 2]}],
        "categories": [{"id": 18, "name": "dog"}],
    }
    Path("coco.json").write_text(json.dumps(coco))
    batch = moved("flip axes=x", dp.coco("set/images", "coco.json"), shuffle=False)
    assert [boxes.tolist() for boxes in batch.boxes] == [[[60, 20, 90, 25, 18]], []]
    assert batch.points[0].tolist() == [[88, 21, 2, 0]]

    for shard in range(2):
        command(
            f"batch set/images --annotations coco.json --out-dir out --shard {shard}/2 -- flip axes=x resize size=30"
        )
    written = json.loads(Path("out/annotations.json").read_text())
    assert [(image["file_name"], image["width"]) for image in written["images"]] == [("a.png", 50), ("b.png", 50)]
    assert [(each["image_id"], each["bbox"]) for each in written["annotations"]] == [(1, [30, 10, 15, 2.5])]
    assert written["categories"] == coco["categories"]

    coco["images"][0]["width"] = 60
    Path("coco.json").write_text(json.dumps(coco))
    with pytest.raises(dp.UsageError, match="were made on 60 x 60"):
        moved("", dp.coco("set/images", "coco.json"))


def test_a_batch_writes_the_keypoints_of_the_boxes_that_are_left(pictures, command):
    coco = {
        "images": [{"id": 1, "file_name": "a.png"}, {"id": 2, "file_name": "b.png"}],
        "annotations": [
            {"image_id": 1, "category_id": 1, "bbox": [0, 0, 5, 5], "keypoints": [1, 1, 2, 2, 2, 2, 3, 3, 2]},
            {"image_id": 1, "category_id": 1, "bbox": [45, 25, 20, 10], "keypoints": [50, 30, 1, 0, 0, 0, 64, 30, 2]},
        ],
        "categories": [{"id": 1, "name": "fish", "keypoints": ["eye", "fin", "tail"]}],
    }
    Path("coco.json").write_text(json.dumps(coco))
    command("batch set/images --annotations coco.json --out-dir out -- crop size=20 resize size=40")
    written = json.loads(Path("out/annotations.json").read_text())
    (fish,) = written["annotations"]
    assert_allclose(fish["keypoints"], [20, 20, 1, 0, 0, 0, 0, 0, 0])
    assert (fish["num_keypoints"], written["categories"]) == (1, coco["categories"])


def test_yolo_is_read_and_written(pictures, command):
    Path("set/labels").mkdir()
    Path("set/labels/a.txt").write_text("3 0.25 0.5 0.1 0.2\n")
    assert_allclose(moved("", dp.yolo("set/images"), shuffle=False).boxes[0], [[20, 24, 30, 36, 3]])
    command("batch set/images --annotations set/labels --out-dir out -- flip axes=x")
    assert (Path("out/a.txt").read_text(), Path("out/b.txt").read_text()) == ("3 0.75 0.5 0.1 0.2\n", "")
