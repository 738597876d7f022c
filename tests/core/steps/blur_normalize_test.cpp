#include <gmock/gmock.h>

#include "tests/core/results.h"

namespace diptych::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using BlurAndNormalize = StepTest;
ON_EACH_DEVICE(BlurAndNormalize);

TEST_P(BlurAndNormalize, SigmaIsALengthOnEachAxis) {
  const Result spread =
      run(filled(terrain(41, 41, 10, 20), [](Vec3 p) { return p == Vec3{200, -400, 0}; }), "blur sigma=40");
  EXPECT_NEAR(spread.at(24, 20) / spread.at(20, 20), std::exp(-0.5), 1e-5);
  EXPECT_NEAR(spread.at(20, 22) / spread.at(20, 20), std::exp(-0.5), 1e-5);
  EXPECT_GT(spread.at(36, 20), 0);
  EXPECT_EQ(spread.at(37, 20), 0);
}

TEST_P(BlurAndNormalize, SigmaIsInMetresAtEveryLatitude) {
  Description degrees = terrain(41, 601, 0.1, 0.1);
  degrees.grid.indexToWorld.origin = {-2, 60, 0};
  degrees.grid.crs.geographic = true;
  const Result spread = run(filled(degrees, [](Vec3 p) { return std::abs(p.x) < 0.01; }), "blur sigma=11160,0");
  EXPECT_NEAR(spread.at(22, 0) / spread.at(20, 0), std::exp(-0.5), 1e-3);
  EXPECT_NEAR(spread.at(21, 600) / spread.at(20, 600), std::exp(-0.5), 3e-3);
}

TEST_P(BlurAndNormalize, BlurLeavesNodataAndAlphaAlone) {
  Description holed = terrain(3, 1);
  holed.encoding = {.type = ValueType::int16, .hasNodata = true, .nodata = -32768};
  EXPECT_THAT(run(withValues(holed, {50, -32768, 50}), "blur sigma=20").values, ElementsAre(50, testing::IsNan(), 50));
  Description translucent = picture(2, 1, 2, ValueType::uint8);
  translucent.hasAlpha = true;
  EXPECT_THAT(run(withValues(translucent, {0, 10, 100, 200}), "blur sigma=50").values, ElementsAre(95, 10, 95, 200));
}

TEST_P(BlurAndNormalize, NormalizeMeasuresEachChannelOverAllOfIt) {
  const Dataset input = withValues(picture(2, 1, 2, ValueType::uint8), {1, 10, 3, 50});
  EXPECT_THAT(run(input, "normalize").values, ElementsAre(-1, -1, 1, 1));
  EXPECT_THAT(run(input, "normalize crop size=1,1 start=1,0").values, ElementsAre(1, 1));
  EXPECT_THAT(run(input, "normalize mean=1,10 std=2").values, ElementsAre(0, 0, 1, 20));
  EXPECT_THAT(run(withValues(picture(4, 1), {0, 2, 0, 6}), "normalize mask=nonzero").values, ElementsAre(0, -1, 0, 1));
}

TEST_P(BlurAndNormalize, NormalizeRefusesAStdOfZero) {
  const Dataset constant = filled(picture(300, 70), [](Vec3) { return 0.1; });
  EXPECT_THAT(refusal(constant, "normalize"), HasSubstr("std is 0"));
  EXPECT_THAT(refusal(constant, "normalize std=0"), HasSubstr("must not be 0"));
  EXPECT_THAT(run(constant, "normalize std=1").values, Each(FloatNear(0, 1e-7)));
}

TEST_P(BlurAndNormalize, ChannelsAndFramesGoThroughInPages) {
  Description series = volume({270, 70, 3});
  series.channels = 6;
  series.frames = 2;
  expectPageless(noisy(series), recipeOf("blur sigma=0.6 normalize"), 1e-5);
}

}  // namespace
}  // namespace diptych::test
