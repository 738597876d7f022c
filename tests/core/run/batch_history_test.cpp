#include <gmock/gmock.h>

#include <random>

#include "core/batch/batch.h"
#include "core/steps/words.h"
#include "kernels/runtime/error.h"
#include "tests/support/files.h"

// Whatever has happened to a folder, a batch that is not refused leaves what it would have made in an empty one.
namespace diptych::test {
namespace {

namespace fs = std::filesystem;

class BatchHistory : public testing::TestWithParam<int> {
 protected:
  BatchHistory() {
    for (const char* set : {"first", "second", "masks"}) {
      fs::create_directory(folder_ / set);
      for (const char* name : {"a.pgm", "b.pgm", "c.pgm"}) writePicture(folder_ / set / name);
    }
  }

  int below(int count) { return static_cast<int>(random_() % count); }
  std::string anyOf(const std::vector<std::string>& choices) { return choices[below(std::ssize(choices))]; }

  /// Of one size always, so that only its time tells of a change.
  void writePicture(const fs::path& path) {
    std::string bytes = "P5 4 4 255\n";
    for (int i = 0; i < 16; ++i) bytes += static_cast<char>(below(64));
    writeFile(path, bytes);
    fs::last_write_time(path, clock_ += std::chrono::seconds(1));
  }

  void changeTheBatch() {
    batch.inputs = {folder_ / anyOf({"first", "first", "second"})};
    batch.recipe = recipeOf(anyOf({"rotate angle=-90..90", "rotate angle=-90..90", "flip"}));
    batch.outFolder = folder_ / anyOf({"out", "out", "out", "other"});
    batch.count = 1 + below(3);
  }

  void changeAnInput() { writePicture(folder_ / anyOf({"first", "second", "masks"}) / anyOf({"a.pgm", "c.pgm"})); }

  void damageAnOutput() {
    const fs::path file = folder_ / anyOf({"out", "labels"}) / anyOf({"a_0.png", "b_1.png", "c_0.png"});
    if (!fs::exists(file)) return;
    if (below(3) == 0) {
      fs::remove(file);
    } else {
      writeFile(file, std::string(below(2) * fs::file_size(file), '\0'));
    }
  }

  /// A kill leaves outputs that have no line yet, and perhaps half a line.
  void runAndBeKilled() {
    Batch part = batch;
    part.shard.count = 1 + below(3);
    part.shard.index = below(part.shard.count);
    part.write.overwrite = below(2) == 0;
    std::stop_source stop;
    const double until = below(5) / 3.;
    const auto stopInTime = [&](double done) { done >= until&& stop.request_stop(); };
    if (!completes(part, {.stop = stop.get_token(), .progress = stopInTime}) && !stop.stop_requested()) return;
    const std::string shard = "-" + std::to_string(part.shard.index) + "-of-" + std::to_string(part.shard.count);
    const fs::path manifest = part.outFolder / ("manifest" + (part.shard.count > 1 ? shard : "") + ".jsonl");
    if (below(2) == 0 && fs::exists(manifest)) fs::resize_file(manifest, fs::file_size(manifest) * below(100) / 100);
  }

  /// False if it is refused.
  bool runAndCompare(bool overwrite) {
    Batch part = batch;
    part.write.overwrite = overwrite;
    part.shard.count = 1 + below(3);
    for (; part.shard.index < part.shard.count; ++part.shard.index) {
      if (!completes(part, {})) return false;
    }
    const TemporaryFolder empty;
    Batch clean = batch;
    clean.outFolder = empty / "out";
    clean.labelsOutFolder = empty / "labels";
    runBatch(clean);
    for (const auto made : {&Batch::outFolder, &Batch::labelsOutFolder}) {
      for (const fs::path& file : fs::directory_iterator(clean.*made)) {
        if (file.extension() != ".png") continue;
        EXPECT_TRUE(readFile(file) == readFile(batch.*made / file.filename())) << file;
      }
    }
    return true;
  }

 private:
  static bool completes(const Batch& part, const Job& job) {
    try {
      EXPECT_EQ(runBatch(part, {}, job).failed, 0);
      return true;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::AnyOf(testing::HasSubstr("--overwrite"),
                                               testing::Truly([&](auto) { return job.stop.stop_requested(); })));
      return false;
    }
  }

  TemporaryFolder folder_;
  std::mt19937 random_{static_cast<unsigned>(GetParam())};
  fs::file_time_type clock_ = fs::file_time_type::clock::now() - std::chrono::hours(1);

 protected:
  Batch batch{.format = "png", .labelsFolder = folder_ / "masks", .labelsOutFolder = folder_ / "labels"};
};

INSTANTIATE_TEST_SUITE_P(Seed, BatchHistory, testing::Range(0, 12));

TEST_P(BatchHistory, EndsAsACleanRunOrInARefusal) {
  changeTheBatch();
  int compared = 0;
  for (int event = 0; event < 80 && !HasFailure(); ++event) {
    SCOPED_TRACE(event);
    switch (below(8)) {
      case 0: changeTheBatch(); break;
      case 1: changeAnInput(); break;
      case 2: damageAnOutput(); break;
      case 3:
      case 4: runAndBeKilled(); break;
      default: compared += runAndCompare(false);
    }
  }
  EXPECT_GT(compared, 0);
  EXPECT_TRUE(runAndCompare(true));
  EXPECT_EQ(runBatch(batch).written, 0);
}

}  // namespace
}  // namespace diptych::test
