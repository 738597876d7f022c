#include <gmock/gmock.h>

#include "core/data/text.h"
#include "core/engine/passes/whole_raster.h"
#include "core/run/plan.h"
#include "tests/core/steps/water_references.h"

namespace diptych::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class Water : public StepTest {
 protected:
  static std::vector<Dataset> lands() {
    return {roughLand(terrain(131, 97), false), roughLand(terrain(150, 70), true, 2)};
  }

  static double largestOf(const Result& result) { return std::ranges::max(result.values); }

  /// One cell wide between walls, from the middle to the edge, and `fall` lower with each cell.
  static Dataset spiral(int side, double fall) {
    std::vector<double> values(std::size_t{1} * side * side, 1e7);
    int x = 0, y = 1, dx = 1, dy = 0, cells = 0;
    for (int leg = 0, length = side - 2; length > 0; ++leg, std::tie(dx, dy) = std::pair(-dy, dx)) {
      for (int i = 0; i < length; ++i, x += dx, y += dy) values[y * side + x] = fall * cells++;
      length -= leg == 0 ? 1 : leg % 2 == 0 ? 2 : 0;
    }
    return withValues(terrain(side, side), values);
  }
};
ON_EACH_DEVICE(Water);

TEST_P(Water, FillsAsPriorityFloodDoes) {
  for (const Dataset& land : lands()) {
    const Land ground{Result(land)};
    std::vector<float> expected = priorityFlood(ground);
    EXPECT_EQ(largestDifference(run(land, "fill-sinks").values, expected), 0);
    for (int cell = 0; cell < ground.cells(); ++cell) expected[cell] -= ground.values[cell];
    EXPECT_EQ(largestDifference(run(land, "fill-sinks output=depth").values, expected), 0);
  }
}

TEST_P(Water, RunsDownTheSteepestWayAndOverFlatsByTheShortest) {
  for (const Dataset& land : lands()) {
    const Land surface(run(land, "fill-sinks")), directions(run(land, "flow-direction"));
    const std::vector<double> lengths = waysOffFlats(surface);
    for (int cell = 0; cell < surface.cells(); ++cell) {
      ASSERT_EQ(directions.has(cell), surface.has(cell));
      if (!surface.has(cell)) continue;
      const int way = std::countr_zero(static_cast<unsigned>(directions.values[cell]));
      if (steepestWay(surface, cell) >= 0) {
        ASSERT_EQ(way, steepestWay(surface, cell)) << cell;
      } else if (surface.isAtEdge(cell)) {
        ASSERT_EQ(directions.below(cell), -1) << cell;
      } else {
        ASSERT_EQ(surface.values[directions.below(cell)], surface.values[cell]) << cell;
        ASSERT_NEAR(lengths[directions.below(cell)] + lengthOfWay(way), lengths[cell], 0.01) << cell;
      }
    }
  }
}

TEST_P(Water, AddsUpAsWhenEveryCellWalksDownAndNoneIsLost) {
  for (const Dataset& land : lands()) {
    const Land directions(run(land, "flow-direction"));
    const Result counts = run(land, "flow-accumulation unit=cells");
    std::vector<float> expected = countedByWalking(directions);
    EXPECT_EQ(counts.description.encoding.type, ValueType::uint32);
    EXPECT_EQ(largestDifference(counts.values, expected), 0);
    double balance = 0;
    for (int cell = 0; cell < directions.cells(); ++cell) {
      if (directions.has(cell)) balance += 1 - (directions.below(cell) < 0 ? counts.values[cell] : 0);
      expected[cell] *= 100;
    }
    EXPECT_EQ(balance, 0);
    EXPECT_EQ(largestDifference(run(land, "flow-accumulation").values, expected), 0);
  }
}

TEST_P(Water, OrdersStreamsAndMeasuresTheHeightAboveThem) {
  for (const Dataset& land : lands()) {
    const Land surface(run(land, "fill-sinks")), directions(run(land, "flow-direction"));
    const std::vector<float> counts = countedByWalking(directions);
    for (const int least : {1, 30}) {
      std::vector<float> orders, above, flooded;
      for (int start = 0; start < surface.cells(); ++start) {
        orders.push_back(strahlerOrder(directions, counts, least, start));
        int cell = start;
        while (directions.has(cell) && counts[cell] < least) cell = directions.below(cell);
        above.push_back(directions.has(cell) ? surface.values[start] - surface.values[cell] : NAN);
        flooded.push_back(std::isnan(above.back()) ? NAN : above.back() <= 1 ? 1 : 0);
      }
      const std::string area = " area=" + toText(100 * least);
      EXPECT_EQ(largestDifference(run(land, "streams" + area).values, orders), 0);
      EXPECT_EQ(largestDifference(run(land, "height-above-stream" + area).values, above), 0);
      EXPECT_EQ(largestDifference(run(land, "flood level=1" + area).values, flooded), 0);
    }
  }
}

TEST_P(Water, FindsTheCatchmentOfTheLargestFlowNearAPointAndNumbersAllBasins) {
  for (const Dataset& land : lands()) {
    const Land directions(run(land, "flow-direction"));
    const std::vector<float> counts = countedByWalking(directions);
    int outlet = 0;
    std::map<int, float> numbers;
    for (int cell = 0; cell < directions.cells(); ++cell) {
      const bool isNear =
          std::hypot(cell % directions.width - 30, std::floor(1. * cell / directions.width) - 40) <= 7.5;
      if (isNear && (outlet == 0 || counts[cell] > counts[outlet])) outlet = cell;
      if (directions.has(cell) && directions.below(cell) < 0) numbers.emplace(cell, numbers.size() + 1);
    }
    std::vector<float> inside(directions.cells(), NAN), basins = inside;
    for (int start = 0; start < directions.cells(); ++start) {
      if (directions.has(start)) inside[start] = 0;
      for (int cell = start; directions.has(cell); cell = directions.below(cell)) {
        if (cell == outlet) inside[start] = 1;
        if (numbers.contains(cell)) basins[start] = numbers[cell];
      }
    }
    EXPECT_GT(counts[outlet], 100);
    EXPECT_EQ(largestDifference(run(land, "catchment at=303,-398 snap=75").values, inside), 0);
    EXPECT_EQ(largestDifference(run(land, "catchment").values, basins), 0);
  }
}

TEST_P(Water, IsTheSameInParcelsOfAnySize) {
  Description degrees = terrain(90, 110, 0.01, 0.01), wide = terrain(64, 80, 10, 25);
  degrees.grid.indexToWorld.origin.y = 70;
  degrees.grid.crs.geographic = true;
  wide.encoding.type = ValueType::float64;
  std::vector<Dataset> all = lands();
  all.insert(all.end(), {roughLand(degrees, true, 3), roughLand(wide, false, 4), spiral(41, 0), spiral(41, 1)});
  Engine cpu;
  for (const Dataset& land : all) {
    const Vec3 at = land.description.grid.indexToWorld({12, 20, 0});
    for (const std::string& words : std::vector<std::string>{
             "fill-sinks", "flow-direction", "flow-accumulation", "streams area=0", "streams", "height-above-stream",
             "catchment", "catchment at=" + toText(at.x) + "," + toText(at.y)}) {
      const Result whole = run(land, words);
      EXPECT_EQ(largestDifference(Result(compute(cpu, {land}, recipeOf(words))).values, whole.values), 0) << words;
      for (const std::int64_t cells : {170, 1500}) {
        EXPECT_EQ(largestDifference(run(tiled(land), recipeOf(words), {.pageCells = cells}).values, whole.values), 0)
            << words << " in parcels of " << cells << " on " << toText(land.description.grid);
      }
    }
  }
}

TEST_P(Water, NamesItsDirectionsByTheCompassHoweverTheRasterLies) {
  for (const Affine& axes : {Affine::scaling({10, -10, 1}), Affine::scaling({10, 10, 1}), Affine::scaling({-10, 20, 1}),
                             Affine::rotation(zAxis, 90) * Affine::scaling({10, -10, 1})}) {
    Description description = terrain(7, 7);
    description.grid.indexToWorld = axes;
    EXPECT_EQ(run(filled(description, northward), "flow-direction").at(3, 3), 4);
    EXPECT_EQ(run(filled(description, eastward), "flow-direction").at(3, 3), 16);
    EXPECT_EQ(largestOf(run(filled(description, northward), "flow-accumulation unit=cells")), 7);
  }
}

TEST_P(Water, GivesATieToTheLowerCodeAndMeasuresOnTheGround) {
  const std::vector<double> peak{4, 4, 4, 4, 5, 4, 4, 4, 4};
  EXPECT_EQ(run(withValues(terrain(3, 3), peak), "flow-direction").at(1, 1), 1);
  EXPECT_EQ(run(withValues(terrain(3, 3, 20, 10), peak), "flow-direction").at(1, 1), 4);
}

TEST_P(Water, DrainsTheAreaOfAZoneOnTheGlobe) {
  Description sphere = terrain(1, 600, 0.1, 0.1);
  sphere.grid.indexToWorld.origin.y = 59.95;
  sphere.grid.crs = {.geographic = true, .semiMajorMetres = 6e6, .flattening = 0};
  const double zone = 6e6 * 6e6 * 0.1 * radiansPerDegree * std::sin(60 * radiansPerDegree);
  EXPECT_NEAR(largestOf(run(filled(sphere, northward), "flow-accumulation")) / zone, 1, 1e-6);
}

TEST_P(Water, KeepsWhatOnlyADoubleHoldsAndTakesDepthsDownward) {
  Description wide = terrain(5, 3);
  wide.encoding.type = ValueType::float64;
  std::vector<double> trough(15, 8001);
  for (int x = 0; x < 4; ++x) trough[5 + x] = 8000 + 1e-5 * std::array{1, 3, 2, 4}[x];
  EXPECT_NEAR(run(withValues(wide, trough), "fill-sinks output=depth").at(2, 1), 1e-5, 1e-10);
  EXPECT_EQ(run(withValues(wide, trough), "flow-direction").at(3, 1), 16);

  Description depths = terrain(3, 3);
  depths.metresPerValue = -1;
  const Dataset hollow = withValues(depths, {1, 1, 1, 1, 9, 2, 1, 1, 1});
  EXPECT_EQ(run(hollow, "fill-sinks").at(1, 1), 2);
  EXPECT_EQ(run(hollow, "fill-sinks output=depth").at(1, 1), 7);
}

TEST_P(Water, LeavesAFlatOneCellAndALongSpiral) {
  EXPECT_EQ(largestOf(run(filled(terrain(301, 700), level), "flow-accumulation unit=cells")), 151);
  EXPECT_THAT(run(filled(terrain(1, 1), level), "flow-accumulation").values, ElementsAre(100));
  EXPECT_THAT(run(filled(terrain(1, 3), level), "catchment").values, ElementsAre(1, 2, 3));
  EXPECT_THAT(run(filled(terrain(2, 2), [](Vec3) { return NAN; }), "streams").values, Each(testing::IsNan()));
  for (const double fall : {0, 1})
    EXPECT_EQ(run(spiral(501, fall), "flow-accumulation unit=cells").at(0, 1), 501 * 501) << fall;
}

TEST_P(Water, CountsExactlyBeyondWhatAFloatHolds) {
  constexpr std::int64_t side = 4099;
  std::vector<std::int16_t> heights(side * side);
  for (std::int64_t i = 0; i < side * side; ++i) heights[i] = static_cast<std::int16_t>(i % side + i / side);
  Description description = terrain(side, side);
  description.encoding.type = ValueType::int16;
  Engine engine({device()});
  const Dataset counts =
      compute(engine, {datasetInMemory(description, heights)}, recipeOf("flow-accumulation unit=cells"));
  EXPECT_EQ(*reinterpret_cast<const std::uint32_t*>(counts.source->resident({})), side * side);
}

TEST_P(Water, StepsShareTheirWork) {
  const Dataset land = lands().front();
  Engine engine({device()});
  compute(engine, {land}, recipeOf("streams"));
  const PassPtr areas = makePlan(engine, {land}, recipeOf("flow-accumulation")).image;
  EXPECT_FALSE(detail::isStillToBeMade(*areas));
}

TEST_P(Water, SaysWhatIsWrongWithAPlace) {
  const Dataset land = lands().front();
  EXPECT_THAT(refusal(land, "catchment at=5000,0"),
              HasSubstr("outside the raster, where x is -5 to 1305 and y -965 to 5"));
  EXPECT_THAT(refusal(land, "catchment at=5"), HasSubstr("two numbers"));
  EXPECT_THAT(refusal(land, "catchment at=600,-250 snap=10"), HasSubstr("only nodata"));
  EXPECT_THAT(refusal(land, "viewshed at=600,-250"), HasSubstr("stands on nodata"));
  EXPECT_THAT(refusal(land, "viewshed"), HasSubstr("needs at="));
}

}  // namespace
}  // namespace diptych::test
