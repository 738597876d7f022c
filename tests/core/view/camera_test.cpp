#include "core/view/camera.h"

#include <gmock/gmock.h>

#include "core/run/preview.h"
#include "core/view/deformed_grid.h"
#include "core/view/ticks.h"

namespace diptych {
namespace {

using testing::ElementsAre;

Description dataOf(Space space, std::array<std::int64_t, 3> size, const Affine& indexToWorld) {
  return {.grid = {.size = size, .indexToWorld = indexToWorld, .space = space}};
}

TEST(Camera, PutsNorthUpWhicheverWayTheRowsRun) {
  for (const double step : {-10.0, 10.0}) {
    const Camera camera =
        fittedCamera(dataOf(Space::ground, {40, 20, 1}, Affine::scaling({10, step, 1})), Plane::axial, 800, 800);
    EXPECT_EQ(camera.right, (Vec3{0.5, 0, 0}));
    EXPECT_EQ(camera.down, (Vec3{0, -0.5, 0}));
  }
}

TEST(Camera, NarrowsDegreesOfLongitudeAwayFromTheEquator) {
  Description data =
      dataOf(Space::ground, {11, 11, 1}, Affine::translation({0, 60.05, 0}) * Affine::scaling({0.01, -0.01, 1}));
  data.grid.crs.geographic = true;
  const Camera camera = fittedCamera(data, Plane::axial, 500, 500);
  EXPECT_NEAR(length(camera.right) / length(camera.down), 2, 0.01);
}

TEST(Camera, ShowsAPatientAsRadiologistsDoAlsoOnAnObliqueMirroredGrid) {
  const Description data = dataOf(Space::patient, {30, 40, 20},
                                  Affine::rotation(0, 20) * Affine::rotation(2, 90) * Affine::scaling({-1, 2, 3}));
  const Vec3 left{1, 0, 0}, back{0, 1, 0}, feet{0, 0, -1};
  for (const auto& [plane, right, down] :
       {std::tuple{Plane::axial, left, back}, {Plane::coronal, left, feet}, {Plane::sagittal, back, feet}}) {
    const Camera camera = fittedCamera(data, plane, 300, 300);
    EXPECT_GT(dot(camera.right, right) / length(camera.right), 0.9);
    EXPECT_GT(dot(camera.down, down) / length(camera.down), 0.9);
    const Vec3 across = data.grid.indexToWorld.axes[axisAlong(data.grid, camera.normal())];
    EXPECT_NEAR(std::abs(dot(camera.normal(), across)), length(across), 1e-9) << "slices are seen face on";
  }
}

TEST(Camera, KnowsWhichCellsItSees) {
  const Camera camera{.centre = {10, 5, 0}, .right = {0.1, 0, 0}, .down = {0, 0.1, 0}, .width = 44, .height = 400};
  EXPECT_EQ(visibleRegion(dataOf(Space::pixels, {30, 12, 1}, {}), camera),
            (Region{{8, 0, 0, 0, 0}, {13, 12, 1, 1, 1}}));
}

TEST(Ticks, AreRound) {
  EXPECT_THAT(ticksIn({-3, 47}, 5), ElementsAre(0, 10, 20, 30, 40));
  EXPECT_THAT(ticksIn({1400, 1600}, 5), ElementsAre(1400, 1450, 1500, 1550, 1600));
  EXPECT_THAT(ticksIn({1, 1}, 5), ElementsAre());
  EXPECT_EQ(roundLength(4999), 2000);
}

TEST(DeformedGrid, MovesWithTheContent) {
  // Content that moved by (3, 1) has its source at -(3, 1).
  Patch field{.description = {.grid = {.size = {40, 40, 1}}, .channels = 2}};
  for (int cell = 0; cell < 40 * 40; ++cell) field.values.insert(field.values.end(), {-3, -1});
  double total = 0;
  for (const auto& [from, to] : deformedGrid(field, {}, 10)) {
    const auto onLine = [](double a, double b, double offset) {
      return std::abs(a - b) < 1e-9 && std::abs(std::remainder(a - offset, 10)) < 1e-9;
    };
    EXPECT_TRUE(onLine(from.x, to.x, 3) || onLine(from.y, to.y, 1));
    total += length(to - from);
  }
  EXPECT_NEAR(total, 8 * 39, 1e-6);
}

}  // namespace
}  // namespace diptych
