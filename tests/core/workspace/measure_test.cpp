#include "core/workspace/measure.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "core/engine/engine.h"
#include "core/steps/words.h"
#include "core/workspace/csv.h"

namespace diptych {
namespace {

using testing::ElementsAre;
using testing::IsNan;

/// Each value is x + 10000 y + 100 z + 0.5 frame, in cells.
Inputs ramp(std::array<std::int64_t, 3> size, std::int64_t frames = 1, const Affine& indexToWorld = {}) {
  const Description description{.kind = Kind::volume, .grid = {size, indexToWorld, Space::patient}, .frames = frames};
  std::vector<float> values;
  for (std::int64_t i = 0; i < description.whole().cells(); ++i) {
    const std::int64_t row = i / size[0], slice = row / size[1], frame = slice / size[2];
    values.push_back(i % size[0] + 10000 * (row % size[1]) + 100 * (slice % size[2]) + 0.5 * frame);
  }
  return {datasetInMemory(description, values)};
}

Mark boxMark(Mark::Shape shape, Vec3 corner, Vec3 across, Vec3 down) {
  return {"A", shape, {corner, corner + across, corner + across + down, corner + down}};
}

class Measure : public testing::Test {
 protected:
  Statistics of(const Inputs& inputs, const Mark& mark) {
    return measureRegions(engine, inputs, {}, {mark}).rows.at(0).statistics;
  }

  Engine engine{{}};
};

TEST_F(Measure, ARectangleWiderThanOneFetchCountsEachCellOnce) {
  const Statistics found =
      of(ramp({2600, 3, 1}), boxMark(Mark::Shape::rectangle, {99.5, 0.5, 0}, {2401, 0, 0}, {0, 1, 0}));
  EXPECT_EQ(found.count, 2401);
  EXPECT_EQ(found.minimum, 10100);
  EXPECT_EQ(found.maximum, 12500);
  EXPECT_NEAR(found.mean, 11300, 1e-8);
  EXPECT_NEAR(found.deviation, std::sqrt((2401.0 * 2401 - 1) / 12), 1e-8);
}

TEST_F(Measure, ShapesHoldTheirAreas) {
  const Inputs inputs = ramp({300, 200, 1});
  EXPECT_NEAR(of(inputs, boxMark(Mark::Shape::ellipse, {20, 20, 0}, {200, 0, 0}, {0, 120, 0})).count,
              std::numbers::pi * 100 * 60, 40);
  const Mark ell{"L", Mark::Shape::polygon, {{.5, .5}, {10.5, .5}, {10.5, 4.5}, {4.5, 4.5}, {4.5, 10.5}, {.5, 10.5}}};
  EXPECT_EQ(of(inputs, ell).count, 100 - 36);
  EXPECT_EQ(of(inputs, boxMark(Mark::Shape::rectangle, {-9, -9, 0}, {5, 0, 0}, {0, 5, 0})).count, 0);
}

TEST_F(Measure, ARegionInAVolumeTakesItsOwnSliceInEachFrame) {
  const Inputs inputs = ramp({8, 6, 5}, 2, Affine::scaling({1, 2, 3}));
  const Mark sagittal = boxMark(Mark::Shape::rectangle, {3, 1, 1.5}, {0, 2, 0}, {0, 0, 6});
  const RegionTable table =
      measureRegions(engine, inputs, {.steps = parseSteps({"brightness", "factor=2"})}, {sagittal});
  EXPECT_EQ(regionRows("=a,b", table),
            "\"'=a,b\",A,0,,,0,,0,2,20206,20406,20306,100\n"
            "\"'=a,b\",A,1,,,0,,0,2,20207,20407,20307,100\n");
  EXPECT_EQ(measureRegions(engine, inputs, {}, {}).rows.at(1).statistics.count, 8 * 6 * 5);
}

TEST_F(Measure, AProfileHasTrueDistancesAndBothSides) {
  const Profile profile = measureProfile(engine, ramp({4, 2, 1}, 1, Affine::scaling({2.5, 1, 1})),
                                         {.steps = parseSteps({"flip"})}, {.points = {{2.5, 0, 0}, {10, 0, 0}}}, 0, 0);
  EXPECT_THAT(profile.values.before.at(0), ElementsAre(1, 2, 3, IsNan()));
  EXPECT_EQ(toCsv(profile),
            "distance_mm,x,y,z,before,after\n0,2.5,0,0,1,2\n2.5,5,0,0,2,1\n5,7.5,0,0,3,0\n7.5,10,0,0,,\n");
}

}  // namespace
}  // namespace diptych
