#include <gmock/gmock.h>

#include "core/io/crs.h"
#include "core/io/maps/crs_transform.h"
#include "tests/core/results.h"

namespace diptych::test {
namespace {

using testing::HasSubstr;

class Maps : public StepTest {};
ON_EACH_DEVICE(Maps);

Description mapIn(const std::string& crs, Vec3 corner, double cell, std::int64_t width, std::int64_t height) {
  Description map = terrain(width, height, cell, cell);
  map.grid.crs = parseCrs(crs);
  map.grid.indexToWorld.origin = corner + Vec3{cell / 2, -cell / 2, 0};
  return map;
}

double tilted(Vec3 at) { return 900 + 0.3 * at.x - 0.17 * at.y; }
double rolling(Vec3 at) { return 500 + 40 * std::sin(at.x / 300) * std::cos(at.y / 400); }

/// With a round void of this radius in cells, some single cells, and a notch in the left edge.
Dataset holed(const Description& map, double (*surface)(Vec3), double radius) {
  const Affine toIndex = map.grid.indexToWorld.inverse();
  return filled(map, [&](Vec3 at) {
    const Vec3 cell = toIndex(at);
    const bool isVoid = length(cell - map.grid.centreIndex()) < radius || (cell.x < 6 && std::abs(cell.y - 20) < 4.5) ||
                        (std::llround(cell.x) % 17 == 5 && std::llround(cell.y) % 13 == 5);
    return isVoid ? NAN : surface(at);
  });
}

TEST_P(Maps, EachCellIsReprojectedFromWhereProjPutsIt) {
  const std::vector<std::pair<Description, std::string>> cases{
      {mapIn("EPSG:4326", {-72, 45, 0}, 1. / 1200, 900, 700), "crs=utm"},
      {mapIn("EPSG:32633", {400000, 7800000, 0}, 500, 600, 500), "crs=EPSG:4326"},
      {mapIn("EPSG:4326", {179, -16, 0}, 0.005, 400, 300), "crs=EPSG:3832"},
      {mapIn("EPSG:4326", {-180, 90, 0}, 0.5, 720, 60), "crs=EPSG:3413 spacing=40000"},
      {mapIn("EPSG:3031", {-1e6, 1e6, 0}, 10000, 200, 200), "crs=EPSG:4326 spacing=0.2"},
      {mapIn("EPSG:4326", {-180, 90, 0}, 1, 360, 180), "crs=ESRI:54008 spacing=100000"}};
  for (const auto& [map, words] : cases) {
    SCOPED_TRACE(words);
    const Affine toIndex = map.grid.indexToWorld.inverse();
    for (const int axis : {xAxis, yAxis}) {
      // Each value is its own index, so the result says where it was sampled.
      const Result result = run(filled(map, [&](Vec3 at) { return toIndex(at)[axis]; }), "reproject " + words);
      const Grid& grid = result.description.grid;
      std::vector<Vec3> cells;
      for (std::int64_t y = 0; y < grid.size[1]; y += 3) {
        for (std::int64_t x = 0; x < grid.size[0]; x += 3) cells.push_back({1. * x, 1. * y, 0});
      }
      std::vector<Vec3> places = detail::placesOf(grid, cells, map.grid.crs);
      double worst = 0, compared = 0, strays = 0;
      for (std::size_t i = 0; i < cells.size(); ++i) {
        places[i].x = detail::nearestTurn(places[i].x, map.grid.indexToWorld(map.grid.centreIndex()).x, map.grid.crs);
        const Vec3 exact = toIndex(places[i]), centre = map.grid.centreIndex();
        const double beyond =
            std::max(std::abs(exact.x - centre.x) - centre.x, std::abs(exact.y - centre.y) - centre.y);
        const float value = result.at(std::llround(cells[i].x), std::llround(cells[i].y));
        strays += (!(beyond < 0.51) && !std::isnan(value)) || (beyond < 0.49 && std::isnan(value)) ? 1 : 0;
        if (!(beyond < -8)) continue;  // Smoothing bends a ramp at its ends.
        worst = std::max(worst, std::abs(value - exact[axis]));
        ++compared;
      }
      EXPECT_LT(worst, 0.01);
      EXPECT_EQ(strays, 0);
      EXPECT_GT(compared, cells.size() / 3);
    }
  }
}

TEST_P(Maps, AreReprojectedAlikeInAnyPages) {
  Description map = mapIn("EPSG:4326", {10, 60, 0}, 0.002, 160, 120);
  expectPageless(noisy(map), recipeOf("reproject spacing=90"), 1e-2);
  expectPageless(noisy(map), recipeOf("reproject crs=EPSG:3413 spacing=500"), 1e-2);
  expectPageless(noisy(mapIn("EPSG:4326", {-180, 90, 0}, 3, 120, 60)), recipeOf("reproject crs=ESRI:54009"), 1e-2);
  map.kind = Kind::picture;
  map.channels = 4;
  map.hasAlpha = true;
  map.encoding = {ValueType::uint8};
  expectPageless(noisy(map), recipeOf("reproject"), 1);
}

TEST_P(Maps, ReprojectionSeesNothingThatACropCutOffAndTakesTheLabelsAlong) {
  const Description map = mapIn("EPSG:32610", {700000, 5000000, 0}, 30, 90, 80);
  Description labels = map;
  labels.kind = Kind::labels;
  labels.encoding = {ValueType::uint8};
  const auto half = [](Vec3 at) { return at.x < 701350 ? 1 : 2; };
  Engine engine({device()});
  const Inputs moved =
      computeWithLabels(engine, {filled(map, half), filled(labels, half)},
                        recipeOf("crop size=40,40 reproject crs=EPSG:3413 spacing=30", {Interpolation::nearest}));
  Result values(moved.image);
  const auto valid = std::ranges::count_if(values.values, [](float value) { return !std::isnan(value); });
  EXPECT_LT(valid, 0.7 * values.values.size());
  for (float& value : values.values) value = std::isnan(value) ? 0 : value;
  EXPECT_EQ(values.values, Result(*moved.labels).values);
}

TEST_P(Maps, AnImpossibleProjectionIsExplained) {
  const Dataset map = noisy(mapIn("EPSG:4326", {10, 60, 0}, 0.01, 20, 20));
  EXPECT_THAT(refusal(map, "reproject crs=EPSG:999999"), HasSubstr("unknown CRS"));
  EXPECT_THAT(refusal(map, "reproject crs=EPSG:4978"), HasSubstr("holds no map"));
  EXPECT_THAT(refusal(map, "reproject crs=IAU_2015:49900"), HasSubstr("no transformation"));
  EXPECT_THAT(errorOf([&] { run(map, {.steps = {{"reproject", {{"crs", "+proj=ortho +lat_0=-60 +lon_0=-170"}}}}}); }),
              HasSubstr("wholly outside"));
  EXPECT_THAT(refusal(map, "reproject crs=EPSG:4258 spacing=30"), HasSubstr("degrees"));
  EXPECT_THAT(refusal(noisy(terrain(5, 5)), "reproject"), HasSubstr("no CRS"));
  EXPECT_THAT(refusal(noisy(mapIn("EPSG:4326", {10, 88, 0}, 0.01, 5, 5)), "reproject"), HasSubstr("EPSG:3413"));
}

TEST_P(Maps, HeightsInTheOldCrsFeetStayFeet) {
  const Description map = mapIn("EPSG:2227", {6000000, 2100000, 0}, 10, 60, 60);
  const Result slope = run(filled(map, [](Vec3 at) { return at.x - 6000000; }), "reproject spacing=3 slope");
  EXPECT_NEAR(slope.at(30, 30), 45, 0.05);
}

TEST_P(Maps, AFilledPlaneIsThatPlane) {
  const Description map = terrain(120, 90, 10, 20);
  EXPECT_LT(largestDifference(run(holed(map, tilted, 30), "fill-voids").values, Result(filled(map, tilted)).values),
            1e-3);
}

TEST_P(Maps, FillingIsSmoothAndChangesNoValidCell) {
  const Description map = terrain(120, 90);
  const Dataset input = holed(map, rolling, 15);
  const Result before(input), after = run(input, "fill-voids");
  for (std::size_t i = 0; i < before.values.size(); ++i) {
    ASSERT_TRUE(std::isnan(before.values[i]) || before.values[i] == after.values[i]);
  }
  EXPECT_LT(largestDifference(after.values, Result(filled(map, rolling)).values), 4);
  // The surface itself bends by up to 0.044 from cell to cell.
  for (int x = 50; x < 70; ++x)
    EXPECT_LT(std::abs(after.at(x - 1, 45) + after.at(x + 1, 45) - 2 * after.at(x, 45)), 0.044);
  expectPageless(input, recipeOf("fill-voids distance=120"), 1e-3);
}

TEST_P(Maps, OnlyVoidsBetweenValidCellsAndWithinTheDistanceAreFilled) {
  const auto missingAfter = [](const std::function<bool(double x)>& isVoid, const std::string& words) {
    const Result result = run(filled(terrain(60, 30), [&](Vec3 at) { return isVoid(at.x) ? NAN : at.x; }), words);
    return std::ranges::count_if(result.values, [](float value) { return std::isnan(value); });
  };
  const double west = terrain(60, 30).grid.indexToWorld.origin.x;
  const auto nineColumns = [&](double x) { return x > west + 195 && x < west + 285; };
  EXPECT_EQ(missingAfter(nineColumns, "fill-voids distance=50"), 0);
  EXPECT_EQ(missingAfter(nineColumns, "fill-voids distance=49"), 9 * 30);
  EXPECT_EQ(missingAfter([&](double x) { return x < west + 35; }, "fill-voids"), 4 * 30);
}

TEST_P(Maps, FillingKeepsEveryDigitOfDoubles) {
  Description map = terrain(3, 1);
  map.encoding = {ValueType::float64};
  Engine engine({device()});
  const Dataset result = compute(engine, {withValues(map, {8000.00001, NAN, 8002.00003})}, recipeOf("fill-voids"));
  EXPECT_THAT(std::span(reinterpret_cast<const double*>(result.source->resident({})), 3),
              testing::ElementsAre(8000.00001, testing::DoubleNear(8001, 1e-3), 8002.00003));
}

TEST_P(Maps, LocalDominanceIsOneOnLevelGroundAndGrowsWithAMound) {
  const Description map = terrain(61, 61);
  const Vec3 centre = map.grid.indexToWorld(map.grid.centreIndex());
  const auto raisedBy = [&](double rise) {
    return run(filled(map, [&](Vec3 at) { return 100 + (length(at - centre) < 30 ? rise : 0); }), "local-dominance");
  };
  EXPECT_THAT(raisedBy(0).values, testing::Each(testing::FloatNear(1, 1e-6)));
  EXPECT_NEAR(raisedBy(3.4).at(30, 30), 3, 1e-4);
  EXPECT_EQ(raisedBy(-2).at(30, 30), 0);
  expectPageless(holed(terrain(70, 60), rolling, 5), recipeOf("local-dominance"), 1e-4);
}

TEST_P(Maps, VatForFlatTerrainHasItsOwnSunAndStretches) {
  // Level ground: shade sin 15°, no slope, openness 90 between 85 and 93, all of the sky.
  const double base = (std::sin(15 * radiansPerDegree) + 1) / 2, overlaid = 1 - 2 * (1 - base) * (1 - 5. / 8);
  EXPECT_NEAR(run(filled(terrain(50, 50), level), "vat terrain=flat").at(25, 25), (base + overlaid) / 2, 2e-3);
  EXPECT_EQ(run(noisy(terrain(3, 2)), "vat terrain=flat").values.size(), 6);
  expectPageless(noisy(terrain(70, 60), 0, 2), recipeOf("vat terrain=flat"), 5e-3);
}

}  // namespace
}  // namespace diptych::test
