#include "core/run/export.h"

#include <gmock/gmock.h>

#include <atomic>

#include "core/engine/engine_state.h"
#include "core/engine/paging/evaluator.h"
#include "core/io/open.h"
#include "core/run/plan.h"
#include "core/steps/json.h"
#include "kernels/runtime/error.h"
#include "tests/core/results.h"
#include "tests/support/device_faults.h"
#include "tests/support/files.h"

namespace diptych::test {
namespace {

using testing::HasSubstr;

class Export : public StepTest {
 protected:
  Result written(const std::string& name) const { return Result(openDataset(folder / name)); }
  TemporaryFolder folder;
};
ON_EACH_DEVICE(Export);

TEST_P(Export, ReadsTheInputOnceForAllOutputsUnderASmallBudget) {
  const Dataset input = noisy(terrain(700, 1500));
  std::atomic<std::int64_t> cellsRead = 0;
  Engine engine({device(), 8 << 20});
  exportOutputs(engine, {tiled(input, [&](const Region& region) { cellsRead += region.cells(); })},
                {{recipeOf("slope"), folder / "slope.tif"}, {recipeOf("hillshade"), folder / "shade.tif"}}, {});
  EXPECT_EQ(cellsRead, 700 * 1500);
  EXPECT_EQ(written("slope.tif").values, run(input, "slope").values);
  EXPECT_EQ(written("shade.tif").values, run(input, "hillshade").values);
}

TEST_P(Export, PagesAndWhatTheyNeedFitTheBudget) {
  Engine engine({device(), 16 << 20});
  const Plan plan = makePlan(engine, {tiled(noisy(terrain(1500, 1500)))}, recipeOf("rotate angle=40"));
  std::int64_t cells = 0;
  for (const Region& page : splitIntoPages(engine.state(), {plan.image}, plan.image->whole())) {
    EXPECT_LE(4 * (page.cells() + plan.image->neededOf(0, page).cells()), engine.state().budget.pageBytes);
    cells += page.cells();
  }
  EXPECT_EQ(cells, 1500 * 1500);
}

TEST(Pages, OfATurnedImageAreNotWholeRowsThatEachNeedMostOfIt) {
  Engine engine({.memoryBytes = 16 << 20});
  const Plan plan = makePlan(engine, {tiled(noisy(terrain(2000, 1500)))}, recipeOf("rotate angle=20"));
  std::int64_t needed = 0;
  for (const Region& page : splitIntoPages(engine.state(), {plan.image}, plan.image->whole(), {{2000, 1, 1, 1, 1}})) {
    needed += plan.image->neededOf(0, page).cells();
  }
  // The box around a square at 20 degrees has 1.64 times its area.
  EXPECT_LT(needed, 3 * 2000 * 1500);
}

TEST(Pages, AreSmallerThanAFilesBlockIfThatWouldTakeLong) {
  Engine engine;
  const Plan plan = makePlan(engine, {noisy(terrain(256, 256))}, recipeOf("sky-view radius=500 directions=360"));
  EXPECT_GT(splitIntoPages(engine.state(), {plan.image}, plan.image->whole(), {{256, 256, 1, 1, 1}}).size(), 1);
}

TEST_P(Export, LeavesNothingWhenCancelledAtAnyPoint) {
  for (const double when : {0., 0.5, 1.}) {
    std::stop_source stop;
    if (when == 0) stop.request_stop();
    const Job job{.stop = stop.get_token(), .progress = [&](double done) {
                    if (done >= when) stop.request_stop();
                  }};
    Engine engine({.device = device(), .pageCells = 5000});
    const Output output{.recipe = recipeOf("slope"), .path = folder / "a.tif", .recordPath = folder / "a.json"};
    EXPECT_EQ(errorOf([&] { exportOutputs(engine, {noisy(terrain(300, 300))}, {output}, {}, job); }), "cancelled");
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  }
}

TEST_P(Export, LeavesNothingWhenReadingFailsHalfWay) {
  const Dataset damaged = tiled(noisy(terrain(600, 1200)), [](const Region& region) {
    if (region.end[yAxis] > 1000) throw Error(ErrorCode::file, "cut short");
  });
  Engine engine({.device = device(), .pageCells = 70000});
  EXPECT_EQ(errorOf([&] { exportOutputs(engine, {damaged}, {{recipeOf("slope"), folder / "a.tif"}}, {}); }),
            "cut short");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_P(Export, RefusesOneNameForTwoOutputs) {
  Engine engine({device()});
  const std::vector<Output> outputs{{{}, folder / "a.tif"}, {{}, folder / "./a.tif"}};
  EXPECT_THAT(errorOf([&] { exportOutputs(engine, {noisy(terrain(3, 3))}, outputs, {}); }), HasSubstr("two outputs"));
}

TEST_P(Export, WarnsWhenValuesSaturate) {
  Engine engine({device()});
  const ExportReport report = exportOutputs(engine, {withValues(terrain(4, 1), {-3, 1.6, 254, 900})},
                                            {{.path = folder / "a.tif", .type = ValueType::uint8}}, {});
  EXPECT_THAT(written("a.tif").values, testing::ElementsAre(0, 2, 254, 255));
  EXPECT_THAT(report.warnings, testing::Contains(HasSubstr("50% of the values")));
}

TEST_P(Export, APartStaysInPlace) {
  const Dataset input = noisy(terrain(40, 30));
  Engine engine({device()});
  exportOutputs(engine, {input}, {{recipeOf("slope"), folder / "a.tif", {}, Region{{5, 7}, {25, 20, 1, 1, 1}}}}, {});
  EXPECT_EQ(written("a.tif").values, run(input, "slope crop start=5,7 size=20,13").values);
  EXPECT_EQ(written("a.tif").description.grid.indexToWorld.origin, (Vec3{50, -70, 0}));
}

TEST_P(Export, ARecordReproducesTheResultWithoutRanges) {
  const Dataset input = noisy(terrain(40, 30));
  Engine engine({device()});
  const Recipe recipe = recipeOf("rotate angle=5..40 blur p=0 crop size=10..20,12 hillshade azimuth=0..360", {}, 5);
  exportOutputs(engine, {input}, {{.recipe = recipe, .path = folder / "a.tif", .recordPath = folder / "a.json"}}, {});
  EXPECT_THAT(readFile(folder / "a.json"), testing::Not(HasSubstr("..")));
  Recipe record = loadRecipe(folder / "a.json");
  record.seed = 6;
  EXPECT_EQ(largestDifference(run(input, record).values, written("a.tif").values), 0);
}

TEST_P(Export, KeepsTheOldFileWhereverTheDeviceFails) {
  writeFile(folder / "a.tif", "old");
  const Dataset input = noisy(terrain(600, 600));
  for (const int soundWaits : {0, 1, 5}) {
    Engine engine({.device = device(), .pageCells = 70000});
    const FailingDevice fault(soundWaits);
    EXPECT_THAT(errorOf([&] { exportOutputs(engine, {input}, {{recipeOf("slope"), folder / "a.tif"}}, {true}); }),
                HasSubstr("Choose the CPU"));
    EXPECT_EQ(readFile(folder / "a.tif"), "old");
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder.path())), 1);
  }
}

TEST_P(Export, GivesTheSameValuesOnADeviceThatIsShortOfMemory) {
  const Dataset input = noisy(terrain(300, 300));
  for (const char* words : {"slope", "rotate angle=30 blur sigma=20 hillshade", "elastic normalize", "color-relief"}) {
    const Result roomy = run(input, words);
    const SmallDevice small(200000);
    Engine engine({device()});
    exportOutputs(engine, {input}, {{recipeOf(words), folder / "a.tif"}}, {.overwrite = true});
    EXPECT_GT(SmallDevice::refusals(), 0) << words;
    EXPECT_EQ(largestDifference(written("a.tif").values, roomy.values), 0) << words;
  }
}

TEST_P(Export, TakesSmallerPagesWhenMemoryRunsOut) {
  Engine engine({device()});
  const Dataset input = noisy(terrain(64, 64));
  Pass greedy = *makePlan(engine, {input}, recipeOf("slope")).image;
  greedy.run = [run = greedy.run](Stream& stream, const Tiles& inputs, const Tile& output) {
    if (output.region.cells() > 500) stream.scratch<char>(std::size_t{1} << 50);
    run(stream, inputs, output);
  };
  Evaluator evaluator(engine, Purpose::sweep);
  const Tile tile = evaluator.onHost(greedy, greedy.whole());
  const float* values = tile.firstView().as<float>();
  EXPECT_EQ(std::vector<float>(values, values + tile.region.cells()), run(input, "slope").values);
}

}  // namespace
}  // namespace diptych::test
