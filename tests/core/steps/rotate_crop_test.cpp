#include <gmock/gmock.h>

#include "tests/core/results.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using RotateAndCrop = StepTest;
ON_EACH_DEVICE(RotateAndCrop);

TEST_P(RotateAndCrop, AQuarterTurnIsCounterClockwiseOnScreen) {
  for (const Description& description : {picture(3, 2), terrain(3, 2)}) {
    const Result turned = run(withValues(description, {1, 2, 3, 4, 5, 6}), "rotate angle=90 canvas=grow");
    EXPECT_THAT(turned.size(), ElementsAre(2, 3, 1));
    EXPECT_THAT(turned.values, ElementsAre(3, 6, 2, 5, 1, 4));
  }
}

TEST_P(RotateAndCrop, OppositeTurnsGiveBackTheInputCornersIncluded) {
  const Dataset input = noisy(picture(31, 20, 3));
  EXPECT_EQ(run(input, "rotate angle=30 rotate angle=-30").values, Result(input).values);
}

TEST_P(RotateAndCrop, AGrownCanvasKeepsItsParity) {
  EXPECT_THAT(run(noisy(picture(600, 400)), "rotate angle=30 canvas=grow").size(), ElementsAre(720, 648, 1));
  EXPECT_THAT(run(noisy(picture(11, 20)), "rotate angle=60 canvas=grow").size(), ElementsAre(24, 21, 1));
}

TEST_P(RotateAndCrop, ARotatedCropIsFilledWithRealData) {
  const Result result =
      run(filled(picture(41, 41), [](Vec3 p) { return 100 + p.x; }), "crop size=11,11 rotate angle=45");
  EXPECT_NEAR(result.at(0, 0), 120, 1e-4);
  EXPECT_NEAR(result.at(10, 0), 120 + 5 * std::sqrt(2), 1e-4);
}

TEST_P(RotateAndCrop, PositionsStayExactFarFromTheOrigin) {
  const Dataset wide = filled(picture(200001, 3), [](Vec3 p) { return std::fmod(p.x, 2); });
  const Result result = run(wide, "rotate angle=0.0001 crop start=199990,1 size=1,1");
  EXPECT_NEAR(result.at(0, 0), 99990 * (1 - std::cos(0.0001 * radiansPerDegree)), 1e-5);
}

TEST_P(RotateAndCrop, CropsStartWhereTheyAreTold) {
  const Dataset row = filled(picture(10, 1), [](Vec3 p) { return p.x + 1; });
  EXPECT_THAT(run(row, "crop size=3,1").values, ElementsAre(5, 6, 7));  // 3.5 rounds away from zero.
  EXPECT_THAT(run(row, "crop size=3,1 position=1,0").values, ElementsAre(8, 9, 10));
  EXPECT_THAT(run(row, "crop size=3,1 start=-1,0").values, ElementsAre(0, 1, 2));
  EXPECT_THAT(run(row, "crop size=3,1 start=8,0 outside=trim").values, ElementsAre(9, 10));
  EXPECT_THAT(run(filled(terrain(10, 10), [](Vec3 p) { return p.x + p.y / 10; }), "crop bounds=15,-35,35,-25").values,
              ElementsAre(17, 27));
  EXPECT_THAT(refusal(row, "crop size=3,1 start=8,0 outside=error"), HasSubstr("reaches outside"));
  EXPECT_THAT(refusal(row, "crop"), HasSubstr("size="));
  EXPECT_THAT(refusal(row, "crop size=1,2,3"), HasSubstr("2 numbers"));
}

TEST_P(RotateAndCrop, PaddingMovesTheOriginAndNotTheContent) {
  const Dataset input = noisy(volume({4, 4, 4}, {3, 3, 3}), 10, 20);
  const Result padded = run(input, "crop size=14,14,14");
  EXPECT_EQ(padded.description.grid.indexToWorld.origin, (Vec3{-15, -15, -15}));
  EXPECT_EQ(padded.at(6, 7, 8), Result(input).at(1, 2, 3));
  EXPECT_EQ(padded.at(0, 0, 0), std::ranges::min(Result(input).values));
}

TEST_P(RotateAndCrop, ACropKeepsEveryBitOfWideIntegers) {
  const Dataset input = withValues(picture(2, 1, 1, ValueType::int32), {16777217, 2147483647});
  Engine engine({device()});
  std::int32_t value = 0;
  compute(engine, {input}, recipeOf("crop size=1,1 start=0,0"))
      .source->read({}, reinterpret_cast<std::byte*>(&value), {});
  EXPECT_EQ(value, 16777217);
}

// On a GPU, rows of a multiple of 512 bytes are stored with padding.
TEST_P(RotateAndCrop, AVolumeOfRoundWidthKeepsEveryCell) {
  const Result flipped =
      run(filled(volume({128, 5, 3}), [](Vec3 p) { return p.x + 200 * p.y + 1000 * p.z; }), "flip axes=x");
  for (int i = 0; i < 128 * 5 * 3; ++i) {
    const int x = i % 128, y = i / 128 % 5, z = i / 640;
    ASSERT_EQ(flipped.at(x, y, z), 127 - x + 200 * y + 1000 * z);
  }
}

}  // namespace
}  // namespace diptych::test
