#include <gmock/gmock.h>

#include <cstring>
#include <map>

#include "core/io/crs.h"
#include "core/view/solid.h"
#include "core/view/solid_export.h"
#include "kernels/runtime/error.h"
#include "tests/core/results.h"

namespace diptych::test {
namespace {

using Corner = std::array<float, 3>;

struct Mesh {
  double volume = 0;
  Vec3 centroid;
  bool isClosed = true;
};

/// By the divergence theorem, which holds only if every triangle faces outwards.
Mesh readStl(const std::string& stl) {
  std::uint32_t count = 0;
  std::memcpy(&count, &stl[80], sizeof count);
  EXPECT_EQ(stl.size(), 84 + std::size_t{50} * count);
  Mesh mesh;
  std::map<std::pair<Corner, Corner>, int> edges;
  for (std::size_t i = 0; i < count; ++i) {
    std::array<Corner, 3> corners{};
    std::memcpy(corners.data(), &stl[84 + 50 * i + 12], sizeof corners);
    const auto at = [&](int k) { return Vec3{corners[k][0], corners[k][1], corners[k][2]}; };
    const double volume = dot(at(0), cross(at(1), at(2))) / 6;
    mesh.volume += volume;
    mesh.centroid = mesh.centroid + (at(0) + at(1) + at(2)) * (volume / 4);
    for (int k = 0; k < 3; ++k) {
      ++edges[{corners[k], corners[(k + 1) % 3]}];
      --edges[{corners[(k + 1) % 3], corners[k]}];
    }
  }
  mesh.centroid = mesh.centroid * (1 / mesh.volume);
  mesh.isClosed = std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; });
  return mesh;
}

constexpr Vec3 centre{80, -20, 70};

/// A ball of 15 mm as label 3, and a slab at the grid's edge as label 7, on a mirrored grid that is over 160 cells
/// long.
Inputs ballAndSlab() {
  Description data = volume({200, 44, 24});
  data.grid.indexToWorld = Affine::translation({105, -42, 47}) * Affine::scaling({-0.5, 1, 2});
  data.kind = Kind::labels;
  data.encoding = {ValueType::uint8};
  return {filled(data, [](Vec3 at) { return length(at - centre) < 15 ? 3 : at.x < 10 ? 7 : 0; })};
}

TEST(LabelSurfaces, AreClosedAndLieWhereTheLabelsDoInTheWorld) {
  Engine engine;
  const Mesh ball = readStl(detail::labelsAsStl(engine, ballAndSlab(), {.labelLook = {.hidden = {7}}}, 0));
  EXPECT_TRUE(ball.isClosed);
  EXPECT_NEAR(ball.volume / (4 * M_PI / 3 * 15 * 15 * 15), 1, 0.02);
  EXPECT_LT(length(ball.centroid - centre), 0.1);
  const Mesh slab = readStl(detail::labelsAsStl(engine, ballAndSlab(), {.labelLook = {.solo = 7}}, 0));
  EXPECT_TRUE(slab.isClosed);
  EXPECT_NEAR(slab.volume / (4.5 * 44 * 48), 1, 0.02);
}

TEST(LabelSurfaces, AreNotWrittenEmptyOrShrunk) {
  Engine engine;
  EXPECT_THROW(detail::labelsAsStl(engine, ballAndSlab(), {.labelLook = {.solo = 9}}, 0), Error);
  EXPECT_THROW(detail::labelsAsStl(engine, ballAndSlab(), {}, 1 << 20), Error);
}

TEST(Solids, TakeAllCellsAsFarAsThereIsRoom) {
  constexpr std::size_t gigabyte = 1 << 30;
  const Description scan = volume({512, 512, 512});
  EXPECT_EQ(detail::limitsWithin({8 * gigabyte, gigabyte}, {scan, scan}).voxels, 512);
  EXPECT_THAT(detail::limitsWithin({8 * gigabyte, gigabyte / 2}, {scan, scan}).voxels,
              testing::AllOf(testing::Ge(256), testing::Lt(512)));
  EXPECT_LT(detail::limitsWithin({gigabyte, gigabyte}, {scan}).voxels, 512);
  EXPECT_EQ(detail::limitsWithin({8 * gigabyte, gigabyte, 300}, {scan}).voxels, 300);

  Engine engine;
  const Inputs inputs = ballAndSlab();
  const detail::SolidOptions options{.limits = detail::limitsWithin({gigabyte, gigabyte}, {inputs.image.description})};
  const auto solids = detail::makeSolidsWith(engine, inputs, {.compare = Compare::result}, options, false);
  EXPECT_EQ(solids->sides.after.voxels.size, inputs.image.description.grid.size);
  EXPECT_THAT(solids->sides.before.voxels.colours, testing::IsEmpty());
  EXPECT_EQ(makeSolids(engine, inputs, {}, 0, false)->shrink, 2);
}

TEST(Solids, OfReprojectedTerrainStandOnReprojectedHeights) {
  Description degrees = terrain(30, 30, 0.001, 0.001);
  degrees.grid.crs = parseCrs("EPSG:4326");
  degrees.grid.indexToWorld.origin = {9, 60, 0};
  const Inputs inputs{filled(degrees, level)};
  Engine engine;
  for (const char* words : {"reproject hillshade", "hillshade reproject"}) {
    const Recipe recipe = recipeOf(words);
    EXPECT_TRUE(detail::sidesHaveSolids(degrees, {degrees, outline(inputs, recipe).output}));
    const auto solids = makeSolids(engine, inputs, {.recipe = recipe}, 0, false);
    const Surface& ground = solids->sides.after.surface;
    EXPECT_GT(ground.triangles.size(), 3000) << words;
    EXPECT_NEAR(ground.points.at(1), 15 * 111.4, 100) << "a thousandth of a degree is 111.4 m there";
  }
}

TEST(Solids, CarryContoursAtTheirHeights) {
  Engine engine;
  const auto solids = makeSolids(engine, {filled(terrain(21, 20), eastward)},
                                 {.recipe = recipeOf("contours interval=75 hillshade")}, 0, false);
  std::set<long> aboveTheMiddle;
  const std::vector<float>& ends = solids->sides.after.surface.minorContours;
  for (std::size_t i = 2; i < ends.size(); i += 3) aboveTheMiddle.insert(std::lround(ends[i]));
  EXPECT_THAT(aboveTheMiddle, testing::ElementsAre(-25, 50));
}

}  // namespace
}  // namespace diptych::test
