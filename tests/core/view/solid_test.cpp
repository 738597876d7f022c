#include "core/view/solid.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "tests/core/results.h"

namespace diptych::test {
namespace {

/// Level ground at 9 m, of which only the overviews may be read.
class OverviewsOnly : public Source {
 public:
  explicit OverviewsOnly(bool isOverview = false) : isOverview_(isOverview) {}

  Access access() const override { return Access::random; }
  Index block() const override { return {256, 256, 1, 1, 1}; }
  void read(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    if (!isOverview_) throw std::runtime_error("the full resolution was read");
    std::fill_n(reinterpret_cast<float*>(values), region.cells(), 9);
  }
  std::shared_ptr<const Source> overview(std::int64_t /*factor*/) const override {
    return std::make_shared<OverviewsOnly>(true);
  }

 private:
  bool isOverview_;
};

TEST(Solids, OfHugeTerrainFirstComeFromItsOverviews) {
  const Inputs huge{{terrain(40000, 4000), std::make_shared<OverviewsOnly>()}};
  Engine engine;
  const auto solids = makeSolids(engine, huge, {.recipe = recipeOf("hillshade")}, 0, true);
  EXPECT_FALSE(solids->exact);
  EXPECT_EQ(solids->legends.before.histogram.extent, (Interval{9, 9}));
  EXPECT_NEAR(solids->legends.after.histogram.mean, 181, 1);  // 1 + 254 sin 45°
  EXPECT_THAT(solids->sides.after.surface.triangles, testing::Not(testing::IsEmpty()));
}

TEST(Solids, DrapeEachSideOnItsOwnHeights) {
  Description inFeet = terrain(20, 20);
  inFeet.metresPerValue = 0.3048;
  const Inputs surveys{.image = filled(terrain(20, 20), level), .layers = {{"old", filled(inFeet, level)}}};
  Engine engine;
  const auto riseOfAfter = [&](const std::string& words, const BySide<std::string>& layers) {
    const auto solids = makeSolids(engine, surveys, {.recipe = recipeOf(words), .layers = layers}, 0, false);
    return solids->sides.after.surface.points.at(2) - solids->sides.before.surface.points.at(2);
  };
  const double toOld = 500 * (0.3048 - 1);
  EXPECT_NEAR(riseOfAfter("slope", {"", "old"}), toOld, 1e-3);
  EXPECT_NEAR(riseOfAfter("slope", {"old", ""}), -toOld, 1e-3);
  EXPECT_NEAR(riseOfAfter("blur hillshade from=old", {}), toOld, 1e-3);
  EXPECT_NEAR(riseOfAfter("hillshade from=old as=shade slope from=input", {"shade", ""}), -toOld, 1e-3);
}

TEST(Solids, AsACheckerboardDrapeBeforeAndAfterInTurn) {
  const Inputs ground{filled(terrain(20, 20), level)};
  Engine engine;
  const auto drapeFor = [&](Compare compare, Side side) {
    const auto solids = makeSolids(engine, ground, {.recipe = recipeOf("hillshade"), .compare = compare}, 0, false);
    const std::uint32_t* pixels = solids->sides[side].surface.drape.pixels.get();
    return std::vector(pixels, pixels + 6);
  };
  const std::uint32_t before = drapeFor(Compare::wipe, Side::before)[0],
                      after = drapeFor(Compare::wipe, Side::after)[0];
  EXPECT_NE(before, after);
  EXPECT_THAT(drapeFor(Compare::checkerboard, Side::after),
              testing::ElementsAre(before, before, after, after, before, before));
}

}  // namespace
}  // namespace diptych::test
