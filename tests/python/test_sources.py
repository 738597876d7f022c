import io
import json
import tarfile
from pathlib import Path

import diptych as dp
import lmdb
import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_array_equal

PICTURES = np.random.default_rng(0).integers(0, 256, (3, 8, 9, 3), np.uint8)


def encoded(picture, extension):
    file = io.BytesIO()
    PIL.Image.fromarray(picture).save(file, extension)
    return file.getvalue()


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def datum(data, label, shape=None):
    sizes = b"".join(bytes([tag]) + varint(size) for tag, size in zip((8, 16, 24), shape or (), strict=False))
    return sizes + b"\x22" + varint(len(data)) + data + b"\x28" + varint(label) + (b"" if shape else b"\x38\x01")


def write_lmdb(records):
    with lmdb.open("db") as database, database.begin(write=True) as transaction:
        for key, value in records.items():
            transaction.put(key, value)


def write_tar(name, members):
    with tarfile.open(name, "w") as tar:
        for member, data in members.items():
            header = tarfile.TarInfo(member)
            header.size = len(data)
            tar.addfile(header, io.BytesIO(data))


def all_of(source):
    (batch,) = dp.Loader(source, "", len(source), shuffle=False, tensors="numpy", channels_first=False)
    return batch


def manifest():
    return [json.loads(line) for line in Path("out/manifest.jsonl").read_text().splitlines()]


def test_an_lmdb_has_encoded_and_raw_records(command):
    raw = datum(PICTURES[2].transpose(2, 0, 1).tobytes(), 300, (3, 8, 9))
    jpeg = encoded(PICTURES[1], "jpeg")
    write_lmdb({b"0_n1/a.png": datum(encoded(PICTURES[0], "png"), 7), b"1_b.JPEG": datum(jpeg, 0), b"2/../\xff": raw})
    batch = all_of(dp.lmdb("db"))
    assert_array_equal(batch.images, [PICTURES[0], PIL.Image.open(io.BytesIO(jpeg)), PICTURES[2]])
    assert batch.classes.tolist() == [7, 0, 300]
    assert batch.keys == ["db/0_n1/a.png", "db/1_b.JPEG", "db/2/%2E./%FF"]

    assert "3 written" in command("batch db --out-dir out --format npy")
    assert [(line["key"], line["class"]) for line in manifest()] == list(zip(batch.keys, [7, 0, 300], strict=True))
    assert_array_equal(np.load("out/db/0_n1/a.npy"), PICTURES[0])
    assert "3 already there" in command("batch db --out-dir out --format npy")
    assert_array_equal(dp.read("db/0_n1/a.png"), PICTURES[0])


def test_raw_colours_and_other_records_are_not_guessed_at():
    write_lmdb({b"0": datum(PICTURES[0].tobytes(), 0, (3, 8, 9)), b"1": b"\x80\x04pickled"})
    with pytest.warns(dp.DiptychWarning, match="BGR"):
        source = dp.lmdb("db")
    with pytest.raises(dp.FileError, match="db/1.*no Datum"):
        all_of(source)


def test_a_webdataset_has_classes_and_label_maps(command):
    for shard, picture in enumerate(PICTURES):
        members = {"png": encoded(picture, "png"), "cls": b"%d\n" % shard, "seg.png": encoded(picture[..., 0], "png")}
        write_tar(f"shard{shard}.tar", {f"./{'long/' * 30}x.{part}": data for part, data in members.items()})
    batch = all_of(dp.tars("."))
    assert_array_equal(batch.images, PICTURES)
    assert_array_equal(batch.labels, PICTURES[..., 0])
    assert batch.classes.tolist() == [0, 1, 2]
    command("batch shard0.tar shard2.tar --out-dir out --labels-out-dir labels -- flip axes=x")
    assert [line["class"] for line in manifest()] == [0, 2]


def test_archives_that_are_cut_short_are_refused():
    write_tar("a.tar", {"a.png": bytes(5000), "b.png": bytes(5000)})
    write_lmdb({b"%d" % key: datum(bytes(9000), 0) for key in range(9)})
    for file, source, name in (("a.tar", dp.tars, "a.tar"), ("db/data.mdb", dp.lmdb, "db")):
        Path(file).write_bytes(Path(file).read_bytes()[:9000])
        with pytest.raises(dp.FileError, match="cut short"):
            source(name)


def test_a_member_never_leads_out_of_its_folder(command):
    write_tar("a.tar", {name: encoded(PICTURES[0], "png") for name in ("../up.png", "fine.png")})
    assert "passed over" in command("batch a.tar --out-dir deep/out --format png")
    assert [str(path) for path in Path().rglob("*.png")] == ["deep/out/a/fine.png"]


def test_a_split_keeps_keys_and_classes(photos):
    source = dp.folders(photos)[[9, 0]]
    (batch,) = dp.Loader(source, "crop size=8", 2, shuffle=False, tensors="numpy")
    assert (batch.keys, batch.classes.tolist()) == (["dog/9.jpg", "cat/0.jpg"], [1, 0])


def test_a_mask_picks_items():
    assert dp.Source(PICTURES)[[False, True, True]].keys == ["1", "2"]
    with pytest.raises(IndexError):
        dp.Source(PICTURES)[np.array([True])]


def test_channels_that_come_first_are_told_or_warned_of():
    planes = PICTURES.transpose(0, 3, 1, 2)
    (batch,) = dp.Loader(planes, "", 3, shuffle=False, tensors="numpy", axes="cyx")
    assert_array_equal(batch.images, planes)
    with pytest.warns(dp.DiptychWarning, match="axes='cyx'"):
        all_of(planes)


@pytest.mark.filterwarnings("ignore::diptych.DiptychWarning")
def test_skipping_gives_no_empty_batch_and_hides_no_wrong_recipe():
    loader = dp.Loader([b"junk", PICTURES[0]], tensors="numpy", errors="skip", shuffle=False)
    assert [batch.keys for batch in loader] == [["1"]]
    with pytest.raises(dp.UsageError, match="every item"):
        list(dp.Loader(PICTURES, "slope", tensors="numpy", errors="skip"))


def test_a_tar_that_is_cut_between_two_members_is_refused():
    write_tar("a.tar", {"a.png": bytes(512), "b.png": bytes(512)})
    Path("a.tar").write_bytes(Path("a.tar").read_bytes()[:1024])
    with pytest.raises(dp.FileError, match="cut short"):
        dp.tars("a.tar")
