#include <gmock/gmock.h>

#include <numeric>

#include "core/io/open.h"
#include "core/run/export.h"
#include "tests/core/results.h"
#include "tests/support/files.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using Intensity = StepTest;
ON_EACH_DEVICE(Intensity);

Dataset translucentOrange() {
  Description description = picture(1, 1, 4, ValueType::uint8);
  description.hasAlpha = true;
  return withValues(description, {200, 100, 50, 77});
}

TEST_P(Intensity, ColourStepsGiveTheReferencePixelAndLeaveAlpha) {
  const Dataset pixel = translucentOrange();
  EXPECT_THAT(run(pixel, "hue angle=45").values, ElementsAre(148, 141, 0, 77));
  EXPECT_THAT(run(pixel, "saturation factor=0.2").values, ElementsAre(139, 119, 110, 77));
  EXPECT_THAT(run(pixel, "contrast factor=1.5").values, ElementsAre(236, 86, 11, 77));
  EXPECT_THAT(run(pixel, "brightness factor=0.5 shift=3").values, ElementsAre(103, 53, 28, 77));
  EXPECT_EQ(run(pixel, "noise sigma=50 gamma value=2 clip high=20 stretch").values[3], 77);
}

TEST_P(Intensity, PicturesSaturateAtEachStepButRoundOnce) {
  const Dataset pixel = translucentOrange();
  EXPECT_THAT(run(pixel, "brightness factor=2 brightness factor=0.2").values, ElementsAre(51, 40, 20, 77));
  EXPECT_THAT(run(pixel, "brightness factor=0.003 brightness factor=300").values, ElementsAre(180, 90, 45, 77));
}

TEST_P(Intensity, ContrastCentresOnWhatSuitsTheData) {
  EXPECT_THAT(run(withValues(picture(1, 1, 1, ValueType::uint16), {9}), "contrast factor=0").values,
              ElementsAre(32768));
  EXPECT_THAT(run(withValues(picture(1, 1), {9}), "contrast factor=0").values, ElementsAre(0.5));
  EXPECT_THAT(run(withValues(volume({1, 1, 2}), {10, 30}), "contrast factor=2").values, ElementsAre(0, 40));
}

TEST_P(Intensity, GammaWorksWithinTheDatasOwnRange) {
  const Dataset input = withValues(volume({1, 1, 3}), {-100, 0, 300});
  EXPECT_THAT(run(input, "gamma value=0.5").values, ElementsAre(-100, FloatNear(100, 1e-3), FloatNear(300, 1e-3)));
  EXPECT_THAT(run(input, "gamma value=2 invert=true").values,
              ElementsAre(FloatNear(-100, 1e-3), FloatNear(75, 1e-3), 300));
  EXPECT_THAT(run(withValues(picture(2, 1), {4, 4}), "gamma value=2").values, ElementsAre(4, 4));
}

TEST_P(Intensity, NoiseIsNormalAndIndependentBetweenChannelsAndFrames) {
  Description series = picture(200, 100, 5);
  series.frames = 2;
  const std::vector<float> noise = run(filled(series, [](Vec3) { return 0; }), "noise sigma=2").values;
  const auto meanProduct = [&](std::size_t lag) {
    return std::inner_product(noise.begin() + lag, noise.end(), noise.begin(), 0.) / (noise.size() - lag);
  };
  EXPECT_NEAR(meanProduct(0), 4, 0.06);
  for (const std::size_t lag : {1, 4, 5, 1000, 100000}) EXPECT_NEAR(meanProduct(lag), 0, 0.06) << lag;
  EXPECT_NEAR(std::ranges::count_if(noise, [](float v) { return v > 4; }) / 200000., 0.02275, 0.0015);
}

TEST_P(Intensity, PercentilesInterpolateBetweenRanks) {
  const Dataset input = noisy(volume({300, 70, 2}), -500, 500);
  std::vector<float> sorted = Result(input).values;
  std::ranges::sort(sorted);
  const Result clipped = run(tiled(input), recipeOf("clip low=0.5% high=90%"), {.pageCells = 3000});
  EXPECT_FLOAT_EQ(std::ranges::min(clipped.values), std::lerp(sorted[209], sorted[210], 0.995F));
  EXPECT_FLOAT_EQ(std::ranges::max(clipped.values), std::lerp(sorted[37799], sorted[37800], 0.1F));
  EXPECT_EQ(std::ranges::max(run(input, "clip low=0").values), sorted.back());
  EXPECT_THAT(refusal(input, "clip low=5 high=1"), HasSubstr("above high"));
}

TEST_P(Intensity, StretchFillsTheOutputTypesRange) {
  const Dataset input = withValues(volume({4, 1, 1}), {-50, 0, 20, 500});
  EXPECT_THAT(run(input, "stretch low=0 high=80").values, ElementsAre(0, 0, 0.25, 1));
  const TemporaryFolder folder;
  Engine engine({device()});
  exportOutputs(engine, {input}, {{recipeOf("stretch low=0 high=100"), folder / "a.npy", ValueType::uint8}}, {});
  EXPECT_THAT(Result(openDataset(folder / "a.npy")).values, ElementsAre(0, 0, 51, 255));
}

TEST_P(Intensity, LowResolutionPicksAndThenInterpolates) {
  EXPECT_THAT(run(withValues(picture(4, 1), {1, 10, 2, 30}), "low-resolution").values, ElementsAre(10, 15, 25, 30));
}

TEST_P(Intensity, ChannelsConvertAndPick) {
  EXPECT_THAT(run(translucentOrange(), "channels to=gray").values, ElementsAre(124));
  EXPECT_THAT(run(translucentOrange(), "channels to=rgb").values, ElementsAre(200, 100, 50));
  EXPECT_THAT(run(translucentOrange(), "channels pick=2,0").values, ElementsAre(50, 200));
  EXPECT_THAT(run(withValues(picture(1, 1), {7}), "channels").values, ElementsAre(7, 7, 7));
  EXPECT_THAT(refusal(translucentOrange(), "channels pick=4"), HasSubstr("0 to 3"));
  EXPECT_THAT(refusal(withValues(picture(1, 1), {7}), "hue"), HasSubstr("to=rgb"));
}

TEST_P(Intensity, EveryStepGoesThroughInPages) {
  expectPageless(noisy(picture(270, 70, 3)),
                 recipeOf("hue angle=30 saturation factor=1.2 noise sigma=4 gamma value=1.4 contrast factor=1.1 "
                          "center=mean clip low=2% channels to=gray stretch high=99%"),
                 1e-4);
}

}  // namespace
}  // namespace diptych::test
