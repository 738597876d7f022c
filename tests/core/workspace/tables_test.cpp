#include "core/workspace/tables.h"

#include <gmock/gmock.h>

#include "core/workspace/zones.h"
#include "tests/core/results.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Tables = StepTest;
ON_EACH_DEVICE(Tables);

Dataset labelsOn(Description data, const std::function<double(Vec3)>& labelAt) {
  data.kind = Kind::labels;
  data.encoding = {ValueType::int16};
  return filled(data, labelAt);
}

TEST(Tallies, FindExactPercentilesInLittleMemory) {
  std::vector<double> values = randomValues<double>(20001, -1, 1);
  for (double& value : values) value = 1 / (value * value * value);
  std::fill_n(values.begin(), 5000, 3);
  values.back() = INFINITY;
  detail::Tallies tallies({0, 0.5, 33.3325, 50, 99.5, 100}, 0, false);
  int rounds = 0;
  do {
    tallies.add(tallies.group({}, {}), values, 1, {});
    ++rounds;
  } while (tallies.nextRound());
  std::ranges::sort(values);
  EXPECT_THAT(tallies.rows().at(0).percentiles,
              ElementsAre(values[0], values[100], testing::DoubleNear((values[6666] + values[6667]) / 2, 1e-9),
                          values[10000], values[19900], INFINITY));
  EXPECT_GT(rounds, 2);
}

TEST_P(Tables, AZoneHasItsSizeItsCentroidAndItsValues) {
  const Description grid = volume({10, 8, 6}, {1, 2, 3});
  const Inputs inputs{
      .image = filled(grid, [](Vec3 p) { return p.x * p.x; }),
      .layers = {{"boxes", labelsOn(grid, [](Vec3 p) { return p.x < 3              ? -4
                                                              : p.x > 5 && p.z < 4 ? 9
                                                                                   : 0; })}}};
  for (const std::int64_t pageCells : {0, 30}) {
    Engine engine({.device = device(), .pageCells = pageCells});
    const detail::Zoning zoning =
        detail::planZones(engine, inputs, recipeOf("crop size=9,8,6 start=0,0,0"), "boxes", "", {});
    detail::Tallies tallies({50}, 1 << 20, false);
    do {
      detail::tallyZones(engine, zoning, tallies, {});
    } while (tallies.nextRound());
    const std::vector<detail::GroupRow> rows = tallies.rows();
    ASSERT_EQ(rows.size(), 2);
    EXPECT_EQ(rows[0].key.region, -4);
    EXPECT_EQ(rows[1].size, 3 * 8 * 2 * 6);
    EXPECT_LT(length(rows[1].centroid - Vec3{7, 7, 1.5}), 1e-12);
    EXPECT_DOUBLE_EQ(rows[1].statistics.mean, (36 + 49 + 64) / 3.);
    EXPECT_THAT(rows[1].percentiles, ElementsAre(49));
  }
}

TEST_P(Tables, ZonesMustBeWholeNumbersThatExist) {
  Engine engine({device()});
  const Inputs inputs{noisy(picture(4, 4))};
  detail::Tallies tallies({}, 0, false);
  EXPECT_THAT(errorOf([&] { detail::planZones(engine, inputs, {}, "inptu", "", {}); }),
              HasSubstr("Did you mean 'input'"));
  EXPECT_THAT(
      errorOf([&] { detail::tallyZones(engine, detail::planZones(engine, inputs, {}, "input", "", {}), tallies, {}); }),
      HasSubstr("whole numbers"));
}

TEST_P(Tables, ObjectsAreMeasuredInTheInputUnlessItHasMoved) {
  Engine engine({device()});
  const Inputs inputs{withValues(picture(4, 1, 2), {9, 1, 9, 3, 0, 0, 0, 0})};
  const auto meansOf = [&](const std::string& words) {
    std::vector<double> means;
    for (const auto& row : detail::measureObjects(engine, inputs, recipeOf(words), {}).rows)
      means.push_back(row.statistics.mean);
    return means;
  };
  EXPECT_THAT(meansOf("channels pick=0 threshold components"), ElementsAre(9, 2));
  EXPECT_THAT(meansOf("flip channels pick=0 threshold components"), ElementsAre(9));
}

TEST_P(Tables, AShiftedBoxHasTheDiceAndTheDistanceOfItsShift) {
  const Description grid = volume({20, 12, 12}, {2, 1, 1});
  const auto boxFrom = [&](double start) {
    return labelsOn(grid, [=](Vec3 p) {
      return p.x >= start && p.x < start + 16 ? 1 : p.x == 38 && start == 4 ? 2 : 0;
    });
  };
  Engine engine({.device = device(), .pageCells = 100});
  const auto scores = detail::compareLabels(engine, boxFrom(4), boxFrom(8), {});
  ASSERT_EQ(scores.size(), 2);
  EXPECT_EQ(scores[0].dice, 0.75);
  EXPECT_THAT(scores[0].sizes, ElementsAre(16 * 144, 16 * 144));
  EXPECT_EQ(scores[0].hausdorff95, 4);
  EXPECT_EQ(detail::comparisonRows("a", "b", std::vector{scores[1]}), "a,b,0,0,2,,0,288,0,\n");
  EXPECT_TRUE(detail::seemToBeLabels(engine, boxFrom(4), boxFrom(8)));
}

TEST_P(Tables, ValuesDifferWhereBothHaveData) {
  Engine engine({device()});
  const Dataset first = withValues(picture(3, 1), {1, 9, NAN});
  const detail::Difference d = detail::compareValues(engine, first, withValues(picture(3, 1), {2, 2, 2}), {}).at(0);
  EXPECT_THAT(
      (std::array<double, 6>{1. * d.count, d.mean, d.meanAbsolute, d.rootMeanSquare, d.largest, 1. * d.unmatched}),
      ElementsAre(2, 3, 4, 5, 7, 1));
  EXPECT_THAT(errorOf([&] { detail::compareValues(engine, first, noisy(picture(4, 1)), {}); }),
              HasSubstr("different grids"));
}

}  // namespace
}  // namespace diptych::test
