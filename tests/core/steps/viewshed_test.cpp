#include <gmock/gmock.h>

#include "tests/core/steps/water_references.h"

namespace diptych::test {
namespace {

class Viewshed : public StepTest {};
ON_EACH_DEVICE(Viewshed);

TEST_P(Viewshed, IsExactBehindAWallOnAnySide) {
  // An eye 20 m up and 100 m from a wall of 12 m sees the ground again from 250 m on, and a target of 4 m from 200.
  for (const Vec3 way : {Vec3{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}) {
    const auto along = [&](Vec3 at) { return dot(at - Vec3{400, -400, 0}, way); };
    const Description ground = terrain(81, 81);
    const Dataset wall = filled(ground, [&](Vec3 at) { return along(at) == 100 ? 512 : 500; });
    for (const auto& [target, end] : {std::pair{" target=0.1", 250}, {" target=4.1", 200}}) {
      const Result expected(filled(ground, [&](Vec3 at) { return along(at) <= 100 || along(at) >= end; }));
      const Result seen = run(wall, std::string("viewshed at=400,-400 height=20") + target);
      EXPECT_EQ(largestDifference(seen.values, expected.values), 0) << way.x << way.y << target;
    }
  }
}

TEST_P(Viewshed, EndsAtTheHorizonOfTheEarthOrAtItsRadius) {
  const Dataset sea = filled(terrain(400, 3, 100, 100), level);
  const auto furthest = [&](const std::string& words) {
    const Result seen = run(sea, "viewshed at=0,-100 height=30" + words);
    return 100. * (std::count(&seen.values[400], &seen.values[800], 1) - 1);
  };
  EXPECT_NEAR(furthest(""), std::sqrt(2 * 6378137 * 30 / 0.87), 100);
  EXPECT_EQ(furthest(" curvature=false"), 39900);

  const Description plain = terrain(70, 50, 10, 20);
  const Result disc(filled(plain, [](Vec3 at) { return length(at - Vec3{200, -400, 0}) <= 333; }));
  EXPECT_EQ(largestDifference(run(filled(plain, level), "viewshed at=200,-400 radius=333").values, disc.values), 0);
}

TEST_P(Viewshed, IsTheSameInParcelsFromAnywhere) {
  const Dataset land = roughLand(terrain(131, 97), false);
  for (const char* words : {"at=0,0", "at=1300,-500", "at=640,-480", "at=333,-777 radius=400"}) {
    const Recipe recipe = recipeOf(std::string("viewshed height=25 ") + words);
    EXPECT_GT(std::ranges::count(run(land, recipe).values, 1), 500);
    expectPageless(land, recipe, 0);
  }
  EXPECT_THAT(run(filled(terrain(1, 1), level), "viewshed at=0,0").values, testing::ElementsAre(1));
}

}  // namespace
}  // namespace diptych::test
