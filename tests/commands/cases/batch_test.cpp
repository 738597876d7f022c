#include <nlohmann/json.hpp>

#include <csignal>
#include <set>

#include "core/data/text.h"
#include "tests/commands/support/batch_command.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace fs = std::filesystem;
namespace {

using nlohmann::json;

TEST_F(BatchCommand, KeepsTheFoldersAndApplyReproducesAnySample) {
  EXPECT_EQ(run("batch in --out-dir out --count 2" + steps).out, "6 written, 0 already there, 0 failed\n");
  EXPECT_THAT(filesBelow("out"), ElementsAre("a_0.png", "a_1.png", "batch.json", "cats/b_0.png", "cats/b_1.png",
                                             "cats/c d_0.png", "cats/c d_1.png", "manifest.jsonl"));
  auto out = contentsOf("out");
  EXPECT_NE(out["a_0.png"], out["a_1.png"]);
  EXPECT_NE(out["a_1.png"], out["cats/b_1.png"]) << "equal pictures get different draws";

  ASSERT_THAT(run("apply in/cats/b.PNG rotate angle=-90..90 --seed 5 --key cats/b.PNG --sample 1 -o one.png"),
              succeeds());
  EXPECT_EQ(readFile(folder / "one.png"), out["cats/b_1.png"]);

  const json entry = json::parse(split(out["manifest.jsonl"], "\n")[3]);
  EXPECT_EQ(entry["output"], "cats/b_1.png");
  EXPECT_EQ(entry["input"], "in/cats/b.PNG");
  EXPECT_TRUE(entry["recipe"]["steps"][0]["angle"].is_number());
  writeFile(folder / "record.json", entry["recipe"].dump());
  ASSERT_THAT(run("apply in/cats/b.PNG --recipe record.json -o again.png"), succeeds());
  EXPECT_EQ(readFile(folder / "again.png"), out["cats/b_1.png"]);
}

TEST_F(BatchCommand, TakesEveryKindOfPictureAndCountsWhatItPassesOver) {
  const Raster picture{.bands = 3, .type = GDT_Byte, .transform = {}, .crs = ""};
  fs::create_directory(folder / "mixed");
  for (const auto& [name, driver] : {std::pair("a.jfif", "JPEG"), {"b.jpg", "JPEG"}, {"c.webp", "WEBP"}})
    writeRaster(folder / "mixed" / name, picture, {}, driver);
  writeRaster(folder / "mixed/d.gif", {.type = GDT_Byte, .transform = {}, .crs = ""}, {}, "GIF");
  writeFile(folder / "mixed/e.ppm", "P6 1 1 255 abc");
  for (const char* name : {"mixed/f.heic", "mixed/g.heic", "mixed/h.prj"}) writeFile(folder / name, "other");
  EXPECT_THAT(run("batch mixed --out-dir out --format png -- flip"),
              failsWith(0, "f.heic' and 1 other file are in no format"));
  EXPECT_THAT(filesBelow("out"), testing::IsSupersetOf({"a.png", "b.png", "c.png", "d.png", "e.png"}));
}

TEST_F(BatchCommand, SaysOnceWhatAFormatLoses) {
  const Result result = run("batch sample:terrain --out-dir out --count 3 --format npy -- crop size=8,8");
  EXPECT_EQ(result.out, "3 written, 0 already there, 0 failed\n");
  EXPECT_EQ(split(result.err, "loses the georeferencing").size(), 2) << result.err;
}

TEST_F(BatchCommand, ThreeShardsGiveTheBytesOfOneRun) {
  ASSERT_THAT(run("batch in --out-dir whole --count 7 --threads 1" + steps), succeeds());
  const std::string words = "batch in --out-dir shared --count 7";
  const std::array shards{
      start(words + " --shard 0/3" + steps), start(words + " --shard 2/3" + steps),
      start(words + steps, {"SLURM_ARRAY_TASK_ID=12", "SLURM_ARRAY_TASK_COUNT=3", "SLURM_ARRAY_TASK_MIN=10",
                            "SLURM_ARRAY_TASK_MAX=14", "SLURM_ARRAY_TASK_STEP=2"})};
  for (const pid_t shard : shards) EXPECT_THAT(wait(shard), succeeds());

  auto shared = contentsOf("shared");
  for (const std::string index : {"0", "1", "2"})
    shared["manifest.jsonl"] += shared.extract("manifest-" + index + "-of-3.jsonl").mapped();
  EXPECT_TRUE(shared == contentsOf("whole"));
  EXPECT_EQ(run(words + steps).out, "0 written, 21 already there, 0 failed\n");
}

TEST_F(BatchCommand, AKilledRunResumesToTheSameBytes) {
  ASSERT_THAT(run("batch in --out-dir whole --count 300" + steps), succeeds());
  const std::string words = "batch in --out-dir killed --count 300" + steps;
  const pid_t process = start(words);
  ASSERT_TRUE(appears("killed/a_20.png", process));
  kill(process, SIGKILL);
  wait(process);
  // As if the kill had also come in the middle of a line.
  const std::string journal = readFile(folder / "killed/manifest.jsonl");
  writeFile(folder / "killed/manifest.jsonl", journal.substr(0, journal.size() - 30));
  fs::remove(folder / "killed/a_3.png");

  const Result resumed = run(words);
  EXPECT_THAT(resumed, succeeds());
  EXPECT_THAT(resumed.out, testing::Not(HasSubstr(" 0 already")));
  EXPECT_TRUE(contentsOf("killed") == contentsOf("whole"));
}

TEST_F(BatchCommand, AChangedRecipeAndForeignFilesAreRefused) {
  ASSERT_THAT(run("batch in --out-dir out" + steps), succeeds());
  const auto before = contentsOf("out");
  EXPECT_THAT(run("batch in --out-dir out -- rotate angle=5"), failsWith(2, "another recipe"));
  EXPECT_TRUE(contentsOf("out") == before);
  EXPECT_THAT(run("batch in --out-dir out --overwrite -- rotate angle=5"), succeeds());
  EXPECT_NE(readFile(folder / "out/a.png"), before.at("a.png"));

  writePicture("mine/cats/b.png");
  EXPECT_THAT(run("batch in --out-dir mine" + steps), failsWith(1, "--overwrite"));
  EXPECT_THAT(filesBelow("mine"), ElementsAre("cats/b.png"));
  EXPECT_THAT(run("batch in --out-dir in --overwrite" + steps), failsWith(2, "holds inputs"));
  writePicture("in/a.bmp");
  EXPECT_THAT(run("batch in --out-dir other" + steps), failsWith(2, "would both be written"));
}

TEST_F(BatchCommand, ResumesOnlyWithTheInputsThatItBeganWith) {
  for (const char* name : {"train/1.png", "test/1.png"}) writePicture(name);
  for (const char* name : {"masks/1.png", "better/1.png", "gold/1.png"}) writePicture(name, 1);
  const auto batch = [&](const std::string& in, const std::string& masks, const std::string& moved) {
    return run("batch " + in + " --labels-dir " + masks + " --out-dir out --labels-out-dir " + moved + steps);
  };
  ASSERT_THAT(batch("train", "masks", "moved"), succeeds());
  EXPECT_THAT(batch("test", "masks", "moved"), failsWith(2, "from 'train/1.png', not from 'test/1.png'"));
  EXPECT_THAT(batch("train", "better", "moved"), failsWith(2, "from 'masks/1.png'"));
  EXPECT_THAT(batch("train", "masks", "gold"), failsWith(1, "gold/1.png' exists"));
  EXPECT_EQ(batch("./train", "masks", "moved").out, "0 written, 1 already there, 0 failed\n");
  fs::rename(folder / "train", folder / "archive");
  EXPECT_EQ(batch("archive", "masks", "moved").out, "0 written, 1 already there, 0 failed\n");
}

TEST_F(BatchCommand, OneThatMadeNothingGivesWayAndEarlierOutputsAreNoInputs) {
  EXPECT_THAT(run("batch in --out-dir in/first -- slope"), failsWith(1, "elevation"));
  ASSERT_THAT(run("batch in --out-dir in/first" + steps), succeeds());
  const Result second = run("batch in --out-dir in/second" + steps);
  EXPECT_THAT(second, failsWith(0, "first' holds another batch's outputs"));
  EXPECT_EQ(second.out, "3 written, 0 already there, 0 failed\n");
}

TEST_F(BatchCommand, ABadFileIsReportedOnceAndTheRestGoOn) {
  writeFile(folder / "in/broken.png", readFile(folder / "in/a.png").substr(0, 70));
  const Result result = run("batch in --out-dir in/out --count 3" + steps);
  EXPECT_THAT(result, failsWith(1, "broken.png' is cut short"));
  EXPECT_THAT(result.err, HasSubstr("notes.md' is in no format"));
  EXPECT_EQ(std::ranges::count(result.err, '\n'), 2);
  EXPECT_EQ(result.out, "9 written, 0 already there, 3 failed\n");
  writePicture("in/broken.png");
  EXPECT_EQ(run("batch in --out-dir in/out --count 3" + steps).out, "3 written, 9 already there, 0 failed\n");
}

TEST_F(BatchCommand, ListsAreReadAsPeopleSaveThemAndFloatsGoToNpy) {
  writeFile(folder / "in/list.txt", "\xEF\xBB\xBF# mine\r\n\r\n\"cats/c d.png\"\r\n../in/a.png \r\n");
  ASSERT_THAT(run("batch in/list.txt --out-dir out --layout chw -- normalize"), succeeds());
  EXPECT_THAT(filesBelow("out"), ElementsAre("a.npy", "batch.json", "cats/c d.npy", "manifest.jsonl"));
  EXPECT_THAT(readFile(folder / "out/a.npy"), HasSubstr("'<f4', 'fortran_order': False, 'shape': (3, 16, 20)"));
}

TEST_F(BatchCommand, ASpreadsheetsListGivesWhatAPlainOneDoes) {
  writeFile(folder / "in/plain.txt", "a.png\ncats/c d.png\nsample:photo\n");
  ASSERT_THAT(run("batch in/plain.txt --out-dir plain" + steps), succeeds());
  EXPECT_THAT(filesBelow("plain"), ElementsAre("a.png", "batch.json", "cats/c d.png", "manifest.jsonl", "photo.png"));
  for (const std::string text :
       {"My pictures\r\nFile;Class\r\na.png;0,5\r\n;\r\ncats\\c d.png;cats\r\nsample:photo;;\r\n",
        "id,file\n1,a.png\n2,\"cats/c d.png\"\n3,sample:photo\n",
        "file\tclass\ra.png\tdogs\rcats/c d.png\tcats\rsample:photo",
        "name class\na.png 0\ncats/c d.png 17\nsample:photo\n"}) {
    writeFile(folder / "in/sheet.CSV", text);
    EXPECT_THAT(run("batch in/sheet.CSV --out-dir out" + steps), failsWith(0, "line 1, which is taken for a heading"))
        << text;
    EXPECT_TRUE(contentsOf("out") == contentsOf("plain")) << text;
    fs::remove_all(folder / "out");
  }
}

TEST_F(BatchCommand, AListsMissingFileIsNeitherAHeadingNorItsClassFolder) {
  writeFile(folder / "in/list.csv", "gone.png,cats\na.png,dogs\nnowhere\n");
  const Result result = run("batch in/list.csv --out-dir out" + steps);
  EXPECT_THAT(result, failsWith(1, "gone.png' does not exist"));
  EXPECT_EQ(result.out, "1 written, 0 already there, 2 failed\n");
  writeFile(folder / "in/pairs.csv", "image,mask\na.png,cats/b.PNG\n");
  EXPECT_THAT(run("batch in/pairs.csv --out-dir pairs" + steps), failsWith(1, "in line 2. Keep one column"));
}

TEST_F(BatchCommand, ASeparatorInAQuotedCellOfAListIsText) {
  writeFile(folder / "in/list.csv", "a.png,\"red; round\"\n\"big\tcat\",cats/b.PNG\n");
  EXPECT_EQ(run("batch in/list.csv --out-dir out" + steps).out, "2 written, 0 already there, 0 failed\n");
}

TEST_F(BatchCommand, NeverReplacesWhatTheRecipeIsReadFromOrReads) {
  fs::create_directory(folder / "out");
  const std::string recipe = R"({"steps": [{"op": "slope"}]})", ramp = "0 black\n";
  writeFile(folder / "out/batch.json", recipe);
  writeFile(folder / "out/terrain.npy", ramp);
  EXPECT_THAT(run("batch sample:terrain --recipe out/batch.json --out-dir out --overwrite"),
              failsWith(1, "is an input"));
  EXPECT_EQ(readFile(folder / "out/batch.json"), recipe);
  EXPECT_THAT(run("batch sample:terrain --out-dir out --overwrite --format npy -- color-relief ramp=out/terrain.npy"),
              failsWith(1, "is an input"));
  EXPECT_EQ(readFile(folder / "out/terrain.npy"), ramp);
}

TEST_F(BatchCommand, LabelsPairByNameAndNumberedPicturesStaySeparate) {
  for (const char* name : {"photos/img_0000.png", "photos/img_0001.png"}) writePicture(name);
  writePicture("masks/img_0000.png", 1);
  const Result result =
      run("batch photos --labels-dir masks --labels-out-dir moved --out-dir out --format jpg" + steps);
  EXPECT_THAT(result, failsWith(1, "img_0001.png' has no labels"));
  EXPECT_THAT(filesBelow("out"), testing::Contains("img_0000.jpg"));
  EXPECT_THAT(filesBelow("moved"), ElementsAre(".batch.json", "img_0000.png"));
}

TEST_F(BatchCommand, AnNnUnetDataSetComesOutAsOne) {
  for (const char* name : {"imagesTr", "labelsTr"}) fs::create_directory(folder / name);
  writeVolume(folder / "imagesTr/liver_0000.nii.gz", {{3, 1, 2}, 1, "short", {}, {1, 2, 3, 4, 5, 6}});
  writeVolume(folder / "imagesTr/liver_0001.nii.gz", {{3, 1, 2}, 1, "short", {}, {11, 12, 13, 14, 15, 16}});
  writeVolume(folder / "labelsTr/liver.nii.gz", {{3, 1, 2}, 1, "short", {}, {0, 0, 1, 0, 2, 2}});
  ASSERT_THAT(run("batch imagesTr --labels-dir labelsTr --out-dir x --labels-out-dir y --count 1 -- crop size=2,1,2 "
                  "start=1,0,0"),
              succeeds());
  EXPECT_THAT(filesBelow("x"),
              ElementsAre("batch.json", "liver_0_0000.nii.gz", "liver_0_0001.nii.gz", "manifest.jsonl"));
  EXPECT_THAT(readVolume(folder / "x/liver_0_0001.nii.gz").values, ElementsAre(12, 13, 15, 16));
  EXPECT_THAT(readVolume(folder / "y/liver_0.nii.gz").values, ElementsAre(0, 1, 2, 2));
}

TEST_F(BatchCommand, MosaicTilesJoinWithoutSeams) {
  const auto height = [](int x, int y) { return 40 * std::sin(x * 0.7) + 30 * std::cos(x * y * 0.05); };
  const auto part = [&](int left, int top, int width, int rows) {
    Raster raster{
        .width = width, .height = rows, .transform = {{500000.0 + 10 * left, 10, 0, 4000000.0 - 10 * top, 0, -10}}};
    for (int i = 0; i < width * rows; ++i) raster.values.push_back(height(left + i % width, top + i / width));
    return raster;
  };
  fs::create_directory(folder / "tiles");
  writeRaster(folder / "whole.tif", part(0, 0, 20, 16));
  const auto nameOf = [](int tile) { return std::to_string(tile) + ".tif"; };
  for (int tile = 0; tile < 4; ++tile)
    writeRaster(folder / "tiles" / nameOf(tile), part(tile % 2 * 10, tile / 2 * 8, 10, 8));

  EXPECT_THAT(run("batch tiles --out-dir apart -- slope"), failsWith(0, "--mosaic"));
  for (const std::string shard : {"0/2", "1/2"}) {
    const Result result = run("batch tiles --mosaic --out-dir joined --shard " + shard + " -- slope");
    EXPECT_EQ(result.out + result.err, "2 written, 0 already there, 0 failed\n");
  }
  const Values whole = applied("whole.tif slope").values;
  EXPECT_EQ(applied("tiles slope").values, whole);
  for (int tile = 0; tile < 4; ++tile) {
    const Raster result = readRaster(folder / "joined" / nameOf(tile));
    EXPECT_EQ(result.transform, readRaster(folder / "tiles" / nameOf(tile)).transform);
    for (int i = 0; i < 80; ++i)
      ASSERT_EQ(result.values[i], whole[(tile / 2 * 8 + i / 10) * 20 + tile % 2 * 10 + i % 10]);
  }
  EXPECT_THAT(run("batch tiles --mosaic --out-dir cut -- crop size=4,4"), failsWith(2, "keep the grid"));
  writeRaster(folder / "tiles/4.tif", part(20, 0, 10, 8));
  EXPECT_THAT(run("batch tiles --mosaic --out-dir joined -- slope"), failsWith(2, "other tiles"));
}

TEST_F(BatchCommand, MistakesAreExplainedBeforeAnythingIsWritten) {
  const std::vector<std::tuple<std::string, int, std::string>> mistakes{
      {"batch in --out-dir out", 2, "no steps"},
      {"batch in -- blur", 2, "--out-dir"},
      {"batch in --out-dir out -- blurr", 2, "'blur'"},
      {"batch in --out-dir out --shard 3/3 -- blur", 2, "--shard"},
      {"batch in --out-dir out --format doc -- blur", 2, ".png"},
      {"batch in --out-dir out --labels-out-dir l -- blur", 2, "--labels-dir"},
      {"batch in --out-dir out --labels-dir absent -- blur", 1, "absent"},
      {"batch in --out-dir out --device cuda:99 -- blur", 1, "cuda:99"},
  };
  for (const auto& [words, status, text] : mistakes) {
    EXPECT_THAT(run(words), failsWith(status, text)) << words;
    EXPECT_THAT(namesIn(folder.path()), ElementsAre("in")) << words;
  }
}

}  // namespace
}  // namespace diptych::test
