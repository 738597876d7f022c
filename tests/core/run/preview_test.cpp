#include "core/run/preview.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>

#include "core/data/text.h"
#include "core/engine/cache/tile_cache.h"
#include "core/io/samples/samples.h"
#include "tests/core/results.h"
#include "tests/support/device_faults.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;
using Previews = StepTest;
ON_EACH_DEVICE(Previews);

/// Looks at the middle of a north-up grid of 10 m cells.
ViewRequest lookAt(const Description& data, double cellsPerPixel, int pixels, Side side = Side::after) {
  return {.side = side,
          .viewport = {data.grid.indexToWorld(data.grid.centreIndex()),
                       {10 * cellsPerPixel, 0, 0},
                       {0, -10 * cellsPerPixel, 0},
                       pixels,
                       pixels}};
}

std::vector<Preview> previews(Engine& engine, const Dataset& input, const std::string& words,
                              const ViewRequest& request, const Job& job = {}) {
  std::vector<Preview> shown;
  preview(engine, {input}, recipeOf(words), {request}, [&](const Preview& one) { shown.push_back(one); }, job);
  return shown;
}

TEST_P(Previews, ZoomedInAreTheExportsOwnValuesAndMeasureAllOfTheInput) {
  const Dataset input = noisy(terrain(500, 400));
  Engine engine({device()});
  const Preview last = previews(engine, input, "blur normalize", lookAt(input.description, 0.5, 100)).back();
  const Patch& patch = *last.patches.front();
  EXPECT_TRUE(last.final && patch.exact);
  EXPECT_LT(patch.region.cells(), 500 * 400 / 4);
  EXPECT_EQ(patch.values, readValues(compute(engine, {input}, recipeOf("blur normalize")), patch.region));
}

TEST_P(Previews, AreTheSameOnADeviceThatIsShortOfMemory) {
  const Dataset input = noisy(terrain(300, 300));
  const auto shown = [&] {
    Engine engine({device()});
    return previews(engine, input, "blur slope", lookAt(input.description, 2, 150)).back().patches.front()->values;
  };
  const std::vector<float> roomy = shown();
  const SmallDevice small(200000);
  EXPECT_EQ(shown(), roomy);
  EXPECT_GT(SmallDevice::refusals(), 0);
}

TEST_P(Previews, ZoomedOutShrinkTheResultAndNotTheInput) {
  const Dataset ridges = filled(terrain(64, 64), [](Vec3 p) { return std::abs(std::fmod(p.x, 40) - 20); });
  Engine engine({device()});
  const auto patch = previews(engine, ridges, "slope", lookAt(ridges.description, 4, 16)).back().patches.front();
  EXPECT_THAT(patch->shrink, ElementsAre(4, 4, 1));
  EXPECT_NEAR(patch->values[5], 22.5, 1e-4);  // Half of the cells are at 45 degrees; the shrunk input is flat.
  EXPECT_EQ(patch->description.grid.indexToWorld.origin, (Vec3{15, -15, 0}));
}

TEST_P(Previews, ReuseWhatEarlierOnesReadAndComputed) {
  std::atomic<int> reads = 0;
  const Dataset input = tiled(noisy(terrain(300, 300)), [&](const Region&) { ++reads; });
  const ViewRequest all = lookAt(input.description, 1, 300);
  Engine engine({device()});
  const auto first = previews(engine, input, "blur hillshade", all).back().patches.front();
  reads = 0;
  EXPECT_EQ(previews(engine, input, "blur hillshade azimuth=90", all).back().patches.front()->values,
            run({input.description, noisy(input.description).source}, "blur hillshade azimuth=90").values);
  EXPECT_EQ(previews(engine, input, "blur hillshade", all).back().patches.front(), first);
  EXPECT_EQ(reads, 0);
}

TEST_P(Previews, ThatAreSlowStartCoarseAndStopWhenSuperseded) {
  Description large = terrain(16384, 8192);
  large.encoding.type = ValueType::uint8;
  const Dataset input = tiled(datasetInMemory(large, std::vector<std::uint8_t>(large.whole().cells(), 9)));
  std::stop_source newer;
  newer.request_stop();
  Engine engine({device()});
  const auto shown =
      previews(engine, input, "blur hillshade", lookAt(large, 64, 256), {.superseded = newer.get_token()});
  ASSERT_EQ(shown.size(), 1);
  EXPECT_FALSE(shown[0].final || shown[0].patches[0]->exact);
  EXPECT_THAT(shown[0].patches[0]->shrink, ElementsAre(1, 1, 1));
  EXPECT_THAT(shown[0].patches[0]->full.grid.size, ElementsAre(16384, 8192, 1));
}

/// The previews of views of many pages, of which one in the middle takes long enough for the others to be shown.
std::vector<Preview> withASlowPage(Engine& engine, const Dataset& input, const std::vector<ViewRequest>& requests) {
  bool hasWaited = false;
  const auto dawdle = [&](double done) {
    if (done >= 0.5 && !std::exchange(hasWaited, true)) std::this_thread::sleep_for(std::chrono::milliseconds(350));
  };
  std::vector<Preview> shown;
  preview(engine, {input}, recipeOf("slope"), requests, [&](const Preview& one) { shown.push_back(one); },
          {.progress = dawdle});
  return shown;
}

double shareOfNumbers(const Patch& patch) {
  return 1 -
         1. * std::ranges::count_if(patch.values, [](float value) { return std::isnan(value); }) / patch.values.size();
}

TEST_P(Previews, FillInBothSidesTogether) {
  const Dataset input = filled(terrain(256, 256), eastward);
  Engine engine({.device = device(), .pageCells = 512});
  const auto shown = withASlowPage(
      engine, input, {lookAt(input.description, 1, 256, Side::before), lookAt(input.description, 1, 256)});
  const Preview& halfway = *std::ranges::find_if(shown, [](const Preview& one) { return one.done >= 0.5; });
  EXPECT_FALSE(halfway.final || halfway.complete);
  for (const auto& patch : halfway.patches) {
    EXPECT_FALSE(patch->exact);
    EXPECT_NEAR(shareOfNumbers(*patch), halfway.done, 0.1);
  }
  EXPECT_THAT(shown.back().patches[1]->values, testing::Each(testing::FloatNear(45, 1e-3)));
}

TEST_P(Previews, OfOnePageEachAreShownOnlyTogether) {
  const Dataset input = filled(terrain(64, 64), eastward);
  Engine engine({device()});
  EXPECT_EQ(withASlowPage(engine, input, std::vector(12, lookAt(input.description, 1, 64))).size(), 1);
}

TEST_P(Previews, ZoomedInShowTheWholeViewWherePagesAreMissing) {
  const Dataset input = filled(terrain(512, 512), eastward);
  Engine engine({.device = device(), .pageCells = 512});
  previews(engine, input, "slope", lookAt(input.description, 4, 128, Side::before));
  const auto shown = withASlowPage(engine, input, {lookAt(input.description, 1, 200, Side::before)});
  const Patch &first = *shown.front().patches[0], &last = *shown.back().patches[0];
  EXPECT_FALSE(first.exact);
  EXPECT_NE(first.values, last.values);
  // The mean of four columns of 10 m is at most 15 m from any of them.
  EXPECT_THAT(first.values, testing::Pointwise(testing::FloatNear(15.01), last.values));
}

TEST_P(Previews, KeepTheCoarseCopyOfAnInputThatIsLargerThanTheCache) {
  Description large = terrain(16384, 8192);
  large.encoding.type = ValueType::uint8;
  std::atomic<int> reads = 0;
  const Dataset input = tiled(datasetInMemory(large, std::vector<std::uint8_t>(large.whole().cells(), 9)),
                              [&](const Region&) { ++reads; });
  Engine engine({.device = device(), .memoryBytes = 128 << 20});
  previews(engine, input, "blur hillshade", lookAt(large, 64, 256));
  reads = 0;
  std::stop_source newer;
  newer.request_stop();
  const auto shown =
      previews(engine, input, "blur hillshade azimuth=90", lookAt(large, 64, 256), {.superseded = newer.get_token()});
  EXPECT_EQ(shareOfNumbers(*shown.at(0).patches[0]), 1);
  EXPECT_EQ(reads, 0);
}

TEST_P(Previews, GuessAtASearchUntilItHasBeenMade) {
  const Dataset scan = openSample("sample:photoacoustic").image;
  Engine engine({device()});
  const auto shownFor = [&](const std::string& words) {
    return previews(engine, scan, words + " pixels=33,33,1 fov=10,10,0", {.wholeWithin = 64});
  };
  const auto valuesFor = [&](const std::string& words) { return shownFor(words).back().patches[0]->values; };
  const auto searched = shownFor("backproject speed=auto");
  EXPECT_FALSE(searched.front().final || searched.front().patches[0]->exact);
  EXPECT_EQ(searched.front().patches[0]->values, valuesFor("backproject"));
  EXPECT_EQ(shownFor("backproject speed=auto").size(), 1);
  // Another search starts from what this one found.
  const std::string found = toText(searched.back().steps[0].findings.at(0).value);
  EXPECT_EQ(shownFor("remove-mean backproject speed=auto").front().patches[0]->values,
            valuesFor("remove-mean backproject speed=" + found));
}

TEST_P(Previews, SliceAVolumeAndProbeItsCells) {
  const Dataset input = filled(volume({4, 5, 6}, {1, 2, 3}), [](Vec3 p) { return p.x + 10 * p.y + 100 * p.z; });
  Engine engine({device()});
  const auto side =
      previews(engine, input, "", {.viewport = {{2, 4, 6}, {0, 1, 0}, {0, 0, -1}, 50, 50}}).back().patches[0];
  EXPECT_THAT(side->description.grid.size, ElementsAre(1, 5, 6));
  EXPECT_EQ(side->values[1], 22);
  EXPECT_TRUE(previews(engine, input, "", {.viewport = {{0, 0, 99}}}).back().patches[0]->values.empty());
  EXPECT_THAT(probe(engine, {input}, recipeOf("normalize mean=1 std=1"),
                    {{.side = Side::before, .world = {3.2, 2.9, 6}}, {.world = {3, 2, 6}}, {.world = {4, 0, 0}}}),
              ElementsAre(ElementsAre(623), ElementsAre(622), ElementsAre()));
}

TEST(TileCache, CoversARegionFromPiecesAndForgetsTheOldest) {
  const auto rows = [](std::int64_t first, std::int64_t last) { return Region{{0, first}, {1024, last, 1, 1, 1}}; };
  const auto tile = [&](std::int64_t first) { return Tile{nullptr, rows(first, first + 16), rows(first, first + 16)}; };
  TileCache cache(3 * tile(0).bytes(), tile(0).bytes());
  for (const int first : {0, 16, 48}) cache.insert({}, tile(first), Retention::lasting);
  EXPECT_EQ(cache.find({}, rows(8, 24)).size(), 2);
  EXPECT_EQ(cache.find({}, rows(8, 56)).size(), 0);
  EXPECT_EQ(cache.find(Key{}.with(1), rows(0, 8)).size(), 0);
  for (const int first : {64, 80}) cache.insert({}, tile(first), Retention::brief);
  EXPECT_FALSE(cache.holdsExactly({}, rows(48, 64)) || cache.holdsExactly({}, rows(64, 80)));
  EXPECT_TRUE(cache.holdsExactly({}, rows(80, 96)));
}

}  // namespace
}  // namespace diptych::test
