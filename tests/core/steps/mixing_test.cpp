#include <gmock/gmock.h>

#include <numeric>

#include "core/workspace/measure.h"
#include "tests/core/results.h"

// Where values meet: across cells, across channels, and in sums.
namespace diptych::test {
namespace {

using testing::Each;
using Mixing = StepTest;
ON_EACH_DEVICE(Mixing);

/// A CT from -1000 and a PET from 2.
Dataset petCt() {
  Description description = volume({16, 16, 4});
  description.channels = 2;
  std::vector<double> values;
  for (int i = 0; i < 1024; ++i) values.insert(values.end(), {i - 1000., 2 + i / 100.});
  return withValues(description, values);
}

TEST_P(Mixing, ColoursAreWeightedByAlpha) {
  Description rgba = picture(64, 64, 4, ValueType::uint8);
  rgba.hasAlpha = true;
  const Dataset whiteOnClear = filled(rgba, [](Vec3 at) { return at.x > 15 && at.x < 48 ? 255 : 0; });
  for (const char* words : {"resize size=37", "resize size=37 filter=triangle", "rotate angle=20", "low-resolution"}) {
    const Result result = run(whiteOnClear, words);
    int partlyClear = 0;
    for (std::size_t i = 0; i < result.values.size(); i += 4) {
      if (result.values[i + 3] > 0) {
        ASSERT_EQ(result.values[i], 255) << words;
      }
      partlyClear += result.values[i + 3] > 0 && result.values[i + 3] < 255;
    }
    EXPECT_GT(partlyClear, 0) << words;
  }
}

TEST_P(Mixing, OneNanStaysOne) {
  const Dataset input = filled(volume({16, 16, 16}), [](Vec3 at) { return at == Vec3{8, 8, 8} ? NAN : 5; });
  for (const char* words : {"blur sigma=1", "blur sigma=30"}) {
    const std::vector<float> values = run(input, words).values;
    EXPECT_EQ(std::ranges::count_if(values, [](float value) { return !(std::abs(value - 5) < 1e-3); }), 1) << words;
  }
}

TEST_P(Mixing, EachChannelHasItsOwnFill) {
  const Result own = run(petCt(), "rotate z=45");
  EXPECT_EQ(own.at(0, 0, 0, 0), -1000);
  EXPECT_EQ(own.at(0, 0, 0, 1), 2);
  const Result given = run(petCt(), recipeOf("rotate z=45", {.fills = {7, 9}}));
  EXPECT_EQ(given.at(0, 0, 0, 0), 7);
  EXPECT_EQ(given.at(0, 0, 0, 1), 9);
  EXPECT_THAT(errorOf([] { run(petCt(), recipeOf("rotate z=45", {.fills = {7, 8, 9}})); }),
              testing::HasSubstr("3 values for 2 channels"));
}

TEST_P(Mixing, OnlyColoursSharePercentiles) {
  const Result clipped = run(petCt(), "clip low=5% high=95%");
  EXPECT_NEAR(clipped.at(0, 0, 0, 0), -1000 + 0.05 * 1023, 1e-3);
  EXPECT_NEAR(clipped.at(15, 15, 3, 1), 2 + 0.95 * 10.23, 1e-3);
  const Result stretched = run(withValues(picture(2, 1, 3), {0, 10, 20, 10, 20, 40}), "stretch low=0% high=100%");
  EXPECT_THAT(stretched.values, testing::ElementsAre(0, 0.25, 0.5, 0.25, 0.5, 1));
}

TEST_P(Mixing, AWideBlurIsTheGaussianOfAStepEdge) {
  for (const int axis : {xAxis, yAxis, zAxis}) {
    std::array<std::int64_t, 3> size{9, 9, 9};
    size[axis] = 600;
    const Dataset edge = filled(volume(size), [&](Vec3 at) { return at[axis] < 300 ? 0 : 1; });
    const Result blurred = run(edge, "blur sigma=40");
    for (std::int64_t i = 0; i < 600; ++i) {
      const double expected = std::erfc((299.5 - i) / 40 / std::numbers::sqrt2) / 2;
      ASSERT_NEAR(blurred.at(axis == xAxis ? i : 4, axis == yAxis ? i : 4, axis == zAxis ? i : 4), expected, 2e-4);
    }
  }
  expectPageless(noisy(picture(300, 200, 3)), recipeOf("blur sigma=30"), 1e-3);
  EXPECT_THAT(run(filled(picture(200, 100, 3, ValueType::uint8), [](Vec3) { return 77; }), "blur sigma=30").values,
              Each(77));
}

TEST_P(Mixing, LongSumsAndFaintSpreadsLoseNothing) {
  Description series = volume({2, 2, 1});
  series.frames = 20000;
  EXPECT_THAT(run(filled(series, [](Vec3) { return 1000.1; }), "average-frames").values, Each(1000.1F));

  Engine engine({device()});
  const Dataset faint =
      filled(picture(40, 30, 1, ValueType::float64), [](Vec3 at) { return at.x < 20 ? 1e7 - 0.1 : 1e7 + 0.1; });
  EXPECT_NEAR(measure(engine, {faint}, {})[0].deviation, 0.1, 1e-8);
  EXPECT_NEAR(measureRegions(engine, {faint}, {}, {}).rows[0].statistics.deviation, 0.1, 1e-8);
}

TEST_P(Mixing, AnInfinityDoesNotSetTheLoudestLevel) {
  const Result levels = run(withValues(volume({4, 1, 1}), {1, 10, 100, INFINITY}), "log-compress");
  EXPECT_THAT(levels.values, Each(testing::Le(0)));
}

TEST_P(Mixing, DirectionsHaveACircularMean) {
  Description directions = terrain(2, 1);
  directions.display = {.range = Interval{0, 360}, .cyclic = true};
  Engine engine({device()});
  const Statistics north = measureRegions(engine, {withValues(directions, {350, 10})}, {}, {}).rows[0].statistics;
  EXPECT_NEAR(north.mean, 0, 1e-9);
  EXPECT_NEAR(north.deviation, 10.0256, 1e-4);  // scipy.stats.circstd
  EXPECT_NEAR(measureRegions(engine, {withValues(directions, {330, 10})}, {}, {}).rows[0].statistics.mean, 350, 1e-9);
}

}  // namespace
}  // namespace diptych::test
