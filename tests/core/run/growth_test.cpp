#include <gmock/gmock.h>

#include <atomic>

#include "core/batch/protected_files.h"
#include "core/engine/engine_state.h"
#include "core/run/export.h"
#include "core/run/output_pass.h"
#include "core/run/plan.h"
#include "core/workspace/measure.h"
#include "tests/core/results.h"
#include "tests/support/files.h"

// Work is counted, never timed.
namespace diptych::test {
namespace {

/// The same graph, in which each pass adds up the effort that it declares and the values that it writes.
PassPtr counting(const PassPtr& pass, std::atomic<std::int64_t>& work) {
  const auto copy = std::make_shared<Pass>(*pass);
  for (PassPtr& input : copy->inputs) input = counting(input, work);
  const auto add = [&work, effort = pass->effortPerCell](const Tile& tile) {
    work += std::llround(tile.region.cells() * (effort + tile.cellBytes()));
  };
  if (pass->run) {
    copy->run = [=](Stream& stream, const Tiles& inputs, const Tile& output) {
      add(output);
      pass->run(stream, inputs, output);
    };
  } else if (pass->addTasks) {
    copy->addTasks = [=](const Tiles& inputs, const Tile& output, std::vector<kernels::WarpTask>& tasks) {
      add(output);
      pass->addTasks(inputs, output, tasks);
    };
  }
  return copy;
}

double workFor(const Dataset& input, const std::string& words, std::size_t memoryBytes = 0) {
  Engine engine({.memoryBytes = memoryBytes});
  std::atomic<std::int64_t> work = 0;
  computeOnHost(engine, counting(makePlan(engine, {input}, recipeOf(words)).image, work), {});
  return static_cast<double>(work);
}

TEST(Growth, ASmallerResultAndAWiderBlurCostLittleMore) {
  const Dataset input = tiled(noisy(picture(1600, 1600)));
  const double modest = workFor(input, "resize size=112");
  for (const char* words : {"resize size=16", "resize size=4"}) EXPECT_LT(workFor(input, words), 4 * modest) << words;
  const double narrow = workFor(input, "blur sigma=10");
  for (const char* words : {"blur sigma=100", "blur sigma=1000"}) EXPECT_LT(workFor(input, words), 4 * narrow) << words;
}

TEST(Growth, TurnsAndBlursUnderASmallBudgetCostInProportion) {
  const Dataset input = tiled(noisy(picture(600, 600)));
  std::string words = "rotate angle=20 blur sigma=2";
  for (int pair = 1; pair < 8; ++pair) words += " rotate angle=20 blur sigma=2";
  EXPECT_LT(workFor(input, words, 8 << 20), 3 * workFor(input, words));
}

TEST(Growth, ATinyInputStaysCheapWhateverIsAskedOfIt) {
  const std::string shrinking = "scale factor=0.01 scale factor=0.01 scale factor=0.01 resize size=2";
  EXPECT_LT(workFor(noisy(picture(24, 24)), shrinking), 1e7);
  EXPECT_LT(workFor(noisy(terrain(24, 24)), "sky-view radius=4096 directions=360"), 1e7);
}

TEST(Growth, TheCacheIsNotSearchedInALine) {
  const auto examinedFor = [](std::int64_t frames) {
    Description series = volume({16, 16, 8});
    series.frames = frames;
    Engine engine;
    measureRegions(engine, {tiled(noisy(series))}, recipeOf("blur"), {});
    return engine.state().hostCache.tilesExamined();
  };
  EXPECT_LT(examinedFor(200), 12 * examinedFor(20));
}

TEST(Growth, AnOutputIsCheckedOnlyAgainstInputsOfItsName) {
  const TemporaryFolder folder;
  detail::ProtectedFiles files;
  for (int tile = 0; tile < 1000; ++tile) files.add({folder / ("tile" + std::to_string(tile) + ".tif")});
  EXPECT_THAT(files.near(folder / "tile7.png"), testing::SizeIs(1));
}

class Strips final : public Source {
 public:
  explicit Strips(std::int64_t width) : width_(width) {}

  Access access() const override { return Access::random; }
  Index block() const override { return {width_, 1, 1, 1, 1}; }
  void read(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    rowsDecoded += region.size(yAxis);
    std::fill_n(reinterpret_cast<float*>(values), region.cells(), 1.F);
  }

  mutable std::atomic<std::int64_t> rowsDecoded = 0;

 private:
  std::int64_t width_;
};

TEST(Growth, WideStripsUnderASmallBudgetAreDecodedAboutOnce) {
  const TemporaryFolder folder;
  const auto strips = std::make_shared<Strips>(20000);
  Engine engine({.memoryBytes = 16 << 20});
  exportOutputs(engine, {{terrain(20000, 600), strips}}, {{recipeOf("hillshade"), folder / "shade.tif"}}, {});
  EXPECT_LE(strips->rowsDecoded, 2 * 600);
}

}  // namespace
}  // namespace diptych::test
