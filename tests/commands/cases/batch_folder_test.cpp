#include <nlohmann/json.hpp>

#include <csignal>

#include "core/batch/batch.h"
#include "core/data/text.h"
#include "core/steps/former_presets.h"
#include "core/steps/presets.h"
#include "core/steps/words.h"
#include "tests/commands/support/batch_command.h"

// Whose a folder is, and when an output counts as made.
namespace diptych::test {
namespace {

namespace fs = std::filesystem;

class BatchFolder : public BatchCommand {
 protected:
  static std::string summary(int written, int there) {
    return std::to_string(written) + " written, " + std::to_string(there) + " already there, 0 failed\n";
  }

  void touch(const std::string& name) const {
    fs::last_write_time(folder / name, fs::last_write_time(folder / name) + std::chrono::seconds(1));
  }

  /// As release 0.1.0 left it.
  void removeStamps(const std::string& manifest) const {
    std::string text;
    for (const std::string& line : split(trimmed(readFile(folder / manifest)), "\n")) {
      auto entry = nlohmann::ordered_json::parse(line);
      for (const char* name : {"bytes", "crc32", "stamps"}) entry.erase(name);
      text += entry.dump() + "\n";
    }
    writeFile(folder / manifest, text);
  }
};

TEST_F(BatchFolder, AnOutputIsNotReplacedByThatOfAnotherInput) {
  for (const char* name : {"d1/a.png", "d2/a.jpg"}) writePicture(name);
  writePicture("d3/a.png", 1);
  ASSERT_THAT(run("batch d1 --out-dir o -- normalize"), succeeds());
  const auto before = contentsOf("o");
  EXPECT_THAT(run("batch d2 --out-dir o -- normalize"), failsWith(2, "from 'd1/a.png', not from 'd2/a.jpg'"));
  fs::remove_all(folder / "d1");
  EXPECT_THAT(run("batch d3 --out-dir o -- normalize"), failsWith(2, "not from 'd3/a.png'"));
  EXPECT_TRUE(contentsOf("o") == before);
  EXPECT_THAT(
      runInShell(
          "cd d3; diptych batch a.png --out-dir ../p -- flip; cd ../in; diptych batch a.png --out-dir ../p -- flip"),
      failsWith(2, "from another 'a.png'"));
}

TEST_F(BatchFolder, LabelsBelongToOneBatch) {
  for (const char* name : {"one/1.png", "two/1.png"}) writePicture(name);
  writePicture("masks/1.png", 1);
  const auto batch = [&](const std::string& in, const std::string& out) {
    return run("batch " + in + " --labels-dir masks --labels-out-dir y --out-dir " + out + steps);
  };
  ASSERT_THAT(batch("one", "x"), succeeds());
  EXPECT_THAT(batch("two", "other"), failsWith(2, "holds the labels of another batch"));
  EXPECT_FALSE(fs::exists(folder / "other"));
  fs::rename(folder / "x", folder / "moved");
  EXPECT_EQ(batch("one", "moved").out, summary(0, 1));

  removeStamps("moved/manifest.jsonl");
  fs::copy_file(folder / "moved/batch.json", folder / "y/.batch.json", fs::copy_options::overwrite_existing);
  EXPECT_THAT(batch("two", "other"), failsWith(2, "holds the labels of another batch"));
  EXPECT_EQ(batch("one", "moved").out, summary(0, 1));
}

TEST_F(BatchFolder, WhatAnInterruptedOverwriteLeftIsMadeAgain) {
  for (const char* name : {"new/a.png", "new/cats/b.PNG", "new/cats/c d.png"}) writePicture(name, 1);
  for (const std::string shard : {"0/2", "1/2"})
    ASSERT_THAT(run("batch in --out-dir out --count 100 --shard " + shard + steps), succeeds());
  fs::remove(folder / "out/a_0.png");
  const pid_t process = start("batch new --out-dir out --count 100 --overwrite" + steps);
  ASSERT_TRUE(appears("out/a_0.png", process));
  kill(process, SIGINT);
  wait(process);
  EXPECT_THAT(run("batch new --out-dir out --count 100" + steps), succeeds());
  ASSERT_THAT(run("batch new --out-dir clean --count 100" + steps), succeeds());
  EXPECT_TRUE(contentsOf("out") == contentsOf("clean"));
}

TEST_F(BatchFolder, OfTwoRecipesStartedTogetherOneIsRefused) {
  for (int round = 0; round < 20; ++round) {
    const std::string words = "batch in --out-dir out" + std::to_string(round);
    const pid_t first = start(words + " -- flip"), second = start(words + " -- blur");
    EXPECT_THAT((std::array{wait(first).status, wait(second).status}), testing::UnorderedElementsAre(0, 2));
  }
}

TEST_F(BatchFolder, ARunningBatchKeepsItsShareAndItsSettings) {
  const Batch batch{
      .inputs = {folder / "in"}, .recipe = recipeOf("flip"), .outFolder = folder / "out", .shard = {0, 2}};
  const auto meanwhile = [&](std::int64_t) {
    EXPECT_THAT(run("batch in --out-dir out -- flip"), failsWith(2, "in use"));
    EXPECT_THAT(run("batch in --out-dir out --shard 1/2 --overwrite -- blur"), failsWith(2, "in use"));
    EXPECT_THAT(run("batch in --out-dir out --shard 1/2 --overwrite -- flip"), succeeds());
  };
  EXPECT_EQ(runBatch(batch, {.planned = meanwhile}).written, 2);
}

TEST_F(BatchFolder, NoSampleReplacesAnInput) {
  for (const char* name : {"a.png", "out/a_1.png"}) writePicture(name);
  writeFile(folder / "list.txt", "a.png\nout/a_1.png\n");
  const auto before = contentsOf("out");
  EXPECT_THAT(run("batch list.txt --out-dir out --count 2 --overwrite" + steps), failsWith(2, "holds inputs"));
  EXPECT_THAT(run("batch a.png --with old=out/a_1.png --out-dir out --count 2 --overwrite" + steps),
              failsWith(1, "is an input"));
  EXPECT_EQ(readFile(folder / "out/a_1.png"), before.at("a_1.png"));
  writePicture("split/a_0002.png");
  EXPECT_THAT(run("batch a.png split/a_0002.png --out-dir split --split-channels --overwrite" + steps),
              failsWith(2, "holds inputs"));
}

TEST_F(BatchFolder, ADamagedOutputAndAChangedInputAreMadeAgain) {
  const std::string words = "batch in --out-dir out" + steps;
  ASSERT_THAT(run(words), succeeds());
  const auto before = contentsOf("out");
  writeFile(folder / "out/a.png", "");
  writeFile(folder / "out/cats/b.png", std::string(before.at("cats/b.png").size(), '\0'));
  EXPECT_EQ(run(words).out, summary(2, 1));
  EXPECT_TRUE(contentsOf("out") == before);
  touch("in/a.png");
  EXPECT_EQ(run(words).out, summary(1, 2));
  fs::copy(folder / "out", folder / "copy", fs::copy_options::recursive);
  EXPECT_EQ(run("batch in --out-dir copy" + steps).out, summary(0, 3));

  removeStamps("out/manifest.jsonl");
  fs::last_write_time(folder / "in/a.png", fs::last_write_time(folder / "in/cats/b.PNG"));
  EXPECT_EQ(run(words).out, summary(0, 3));
  writeFile(folder / "out/a.png", "");
  fs::last_write_time(folder / "in/cats/b.PNG", fs::file_time_type::clock::now());
  EXPECT_EQ(run(words).out, summary(2, 1));
}

TEST_F(BatchFolder, SoIsWhatRestsOnAnyOtherFileThatChanged) {
  fs::create_directory(folder / "dems");
  writeRaster(folder / "dem.tif", {});
  ASSERT_THAT(run("apply dem.tif -o dems/a.mhd"), succeeds());
  writeFile(folder / "ramp.txt", "0 black\n100 white\n");
  const std::string words =
      "batch dems --kind elevation --with old=dem.tif --out-dir out -- color-relief ramp=ramp.txt";
  ASSERT_THAT(run(words), succeeds());
  for (const char* name : {"dems/a.raw", "ramp.txt", "dem.tif"}) {
    EXPECT_EQ(run(words).out, summary(0, 1)) << name;
    touch(name);
    EXPECT_EQ(run(words).out, summary(1, 0)) << name;
  }
}

TEST_F(BatchFolder, NamesInLatin1KeepTheirBytes) {
  for (const char* name : {"old/M\xFCller.png", "old/M\xF6ller.png"}) writePicture(name);
  EXPECT_EQ(run("batch old --out-dir out" + steps).out, summary(2, 0));
  EXPECT_EQ(run("batch old --out-dir out" + steps).out, summary(0, 2));
  const auto entry = nlohmann::json::parse(split(readFile(folder / "out/manifest.jsonl"), "\n")[0]);
  writeFile(folder / "record.json", entry["recipe"].dump());
  ASSERT_THAT(run("apply old/M\xF6ller.png --recipe record.json -o again.png --record again.json"), succeeds());
  EXPECT_EQ(readFile(folder / "again.png"), readFile(folder / "out/M\xF6ller.png"));
}

TEST_F(BatchFolder, TheSummaryNamesAShardThatNobodyAskedFor) {
  EXPECT_THAT(run("batch in --out-dir out" + steps, {"SLURM_ARRAY_TASK_ID=1", "SLURM_ARRAY_TASK_COUNT=4"}).out,
              HasSubstr("1 written, 0 already there, 0 failed in shard 1/4, from the Slurm job array"));
}

TEST_F(BatchFolder, OneBegunWithAFormerPresetIsFinishedWithIt) {
  const std::string former =
      " --seed 3 -- channels to=rgb resized-crop size=224,224 flip axes=x p=0.5 "
      "normalize mean=123.675,116.28,103.53 std=58.395,57.12,57.375";
  ASSERT_THAT(run("batch in --out-dir out --count 1" + former), succeeds());
  ASSERT_THAT(run("batch in --out-dir clean --count 2" + former), succeeds());
  const Result result = run("batch in --out-dir out --count 2 --seed 3 --preset imagenet");
  EXPECT_EQ(result.out, summary(3, 3));
  EXPECT_EQ(result.err.find("earlier definition") != std::string::npos,
            detail::formerPreset("imagenet") != findPreset("imagenet").recipe);
  EXPECT_TRUE(contentsOf("out") == contentsOf("clean"));
  EXPECT_THAT(run("batch in --out-dir out --count 2 --seed 4 --preset imagenet"), failsWith(2, "another recipe"));

  Batch batch{.inputs = {folder / "in"}, .recipe = recipeOf("flip"), .outFolder = folder / "other", .count = 1};
  runBatch(batch);
  batch.formerRecipe = std::exchange(batch.recipe, recipeOf("blur"));
  batch.count = 2;
  std::string warnings;
  EXPECT_EQ(runBatch(batch, {.warned = [&](const std::string& warning) { warnings += warning; }}).written, 3);
  EXPECT_THAT(warnings, HasSubstr("is finished with the steps in its batch.json"));
  EXPECT_THAT(readFile(folder / "other/manifest.jsonl"), testing::Not(HasSubstr("blur")));
}

}  // namespace
}  // namespace diptych::test
