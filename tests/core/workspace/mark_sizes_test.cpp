#include "core/workspace/mark_sizes.h"

#include <gmock/gmock.h>

#include <numbers>

#include "core/io/crs.h"
#include "core/workspace/workspace_file.h"

namespace diptych::detail {
namespace {

TEST(MarkSizes, AreThoseOfGeometry) {
  const Grid body{.size = {9, 9, 9}, .indexToWorld = Affine::scaling({0.5, 2, 3}), .space = Space::patient};
  const std::vector<Vec3> box{{1, 0, 0}, {1, 6, 0}, {1, 6, 4}, {1, 0, 4}};
  EXPECT_NEAR(sizeOf({"", Mark::Shape::rectangle, box}, body), 24, 1e-9);
  EXPECT_NEAR(sizeOf({"", Mark::Shape::ellipse, box}, body), std::numbers::pi * 3 * 2, 1e-9);
  EXPECT_NEAR(sizeOf({"", Mark::Shape::line, {{0, 0, 0}, {3, 4, 0}}}, body), 5, 1e-9);
  EXPECT_NEAR(sizeOf({"", Mark::Shape::angle, {{1, 0, 0}, {0, 0, 0}, {-1, 1, 0}}}, body), 135, 1e-9);
  const Grid halved{.size = {9, 9, 1}, .indexToWorld = Affine::scaling({2, 2, 1})};
  EXPECT_NEAR(sizeOf({"", Mark::Shape::line, {{0, 0, 0}, {6, 8, 0}}}, halved), 5, 1e-9);
}

// The closed form for the area between two parallels of the WGS 84 ellipsoid.
TEST(MarkSizes, FollowTheEarthInDegrees) {
  const Grid globe{.size = {90, 80, 1}, .space = Space::ground, .crs = parseCrs("EPSG:4326")};
  const auto zone = [](double degrees) {
    constexpr double minorAxis = 6356752.314245, e = 0.0818191908426;
    const double s = std::sin(degrees * radiansPerDegree);
    return minorAxis * minorAxis / 2 * (s / (1 - e * e * s * s) + std::atanh(e * s) / e);
  };
  const double area = sizeOf({"", Mark::Shape::rectangle, {{10, 40, 0}, {20, 40, 0}, {20, 60, 0}, {10, 60, 0}}}, globe);
  EXPECT_NEAR(area / (10 * radiansPerDegree * (zone(60) - zone(40))), 1, 1e-4);
}

TEST(Workspace, KeepsAnglesCompositesLabelsAnd3d) {
  Workspace saved{.inputs = {.image = "sample:cells"}};
  saved.edits.marks = {{"Bend", Mark::Shape::angle, {{1, 0, 0}, {0, 0, 0}, {0, 1, 0}}}};
  saved.edits.looks["stains"].channels = {{1, {0xff102030, Interval{3, 9}, false}}};
  saved.view = {.compare = Compare::result,
                .channel = -2,
                .orbit = {.altitudeDegrees = 90, .pan = {0.5, 0, 1}},
                .smooth = false,
                .labelLook = {LabelLook::Style::both, {4, 7}, 2, {{5, 0xff405060}}},
                .solidLook = {SolidLook::Style::maximum, {{0, 0}, {0.5, 1}}, {{{0, 0.5}, {0.25, 1}, {0, 1}}}}};
  const Workspace loaded = workspaceFromJson(toJson(saved, "/work"), "/work");
  EXPECT_EQ(loaded.edits, saved.edits);
  EXPECT_EQ(loaded.view, saved.view);
}

}  // namespace
}  // namespace diptych::detail
