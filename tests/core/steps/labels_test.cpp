#include <gmock/gmock.h>

#include <set>

#include "core/data/text.h"
#include "core/io/open.h"
#include "core/run/plan.h"
#include "core/steps/presets.h"
#include "tests/core/steps/brute_force.h"

namespace diptych::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using Labels = StepTest;
ON_EACH_DEVICE(Labels);

Description labelled(Description data, Encoding encoding = {ValueType::uint8}) {
  data.kind = Kind::labels;
  data.encoding = encoding;
  return data;
}

/// Patches of the labels 0 to 3, of about `grain` cells a side, with specks.
Dataset patches(const Description& data, int grain) {
  const std::vector<double> draws = randomValues<double>(997, 0, 1);
  const Vec3 cell = data.grid.spacing();
  std::size_t index = 0;
  return filled(data, [&](Vec3 p) {
    const auto patchOf = [&](int axis) { return std::lround(std::abs(p[axis]) / cell[axis]) / grain; };
    const double patch = draws[(patchOf(0) * 7 + patchOf(1) * 131 + patchOf(2) * 463) % 997];
    return std::max(std::floor(5.5 * (draws[++index % 997] < 0.02 ? 1 - patch : patch)) - 2, 0.);
  });
}

/// In each width of label, with nodata in one, and with rows longer than a GPU's strips.
std::vector<Dataset> variedLabels() {
  return {patches(labelled(picture(160, 14)), 1), patches(labelled(picture(67, 30)), 6),
          patches(labelled(terrain(135, 13, 1, 2), {ValueType::int16, true, 3}), 4),
          patches(labelled(volume({130, 5, 4}, {1, 1.5, 2}), {ValueType::uint32}), 3),
          patches(labelled(volume({13, 12, 11})), 2)};
}

/// By flooding, in the order of their first cells.
std::vector<std::vector<Cell>> blobsOf(const Result& labels, bool byCorners, bool ofBackground) {
  std::vector<std::vector<Cell>> blobs;
  std::set<Cell> seen;
  for (const Cell& seed : cellsOf(labels)) {
    const float label = valueAt(labels, seed);
    if (std::isnan(label) || (label == 0) != ofBackground || !seen.insert(seed).second) continue;
    std::vector<Cell>& blob = blobs.emplace_back(1, seed);
    for (std::size_t i = 0; i < blob.size(); ++i) {
      const Cell cell = blob[i];
      forEachAround(labels, cell, 1, [&](const Cell& next, double) {
        const bool touches = byCorners || (next[0] != cell[0]) + (next[1] != cell[1]) + (next[2] != cell[2]) == 1;
        if (touches && isWithin(labels, next) && valueAt(labels, next) == label && seen.insert(next).second)
          blob.push_back(next);
      });
    }
  }
  return blobs;
}

std::vector<float> painted(const Result& labels, const std::vector<std::vector<Cell>>& blobs) {
  std::map<Cell, double> numbers;
  for (std::size_t blob = 0; blob < blobs.size(); ++blob) {
    for (const Cell& cell : blobs[blob]) numbers[cell] = blob + 1;
  }
  return mapped(labels, [&](const Cell& cell, int) { return numbers[cell]; });
}

TEST_P(Labels, AThresholdIsOpenBelowAndClosedAbove) {
  const Dataset input = withValues(terrain(5, 1), {0.1, 0.2, 0.3, 0.4, NAN});
  EXPECT_THAT(run(input, "threshold low=0.1 high=0.3").values, ElementsAre(0, 1, 1, 0, IsNan()));
  EXPECT_THAT(run(input, "threshold high=50%").values, ElementsAre(1, 1, 0, 0, IsNan()));
  EXPECT_THAT(refusal(input, "threshold low=90% high=0.2"), HasSubstr("is above high"));
  EXPECT_THAT(
      run(withValues(picture(2, 1, 1, ValueType::int32), {16777216, 16777217}), "threshold low=16777216").values,
      ElementsAre(0, 1));
}

TEST_P(Labels, OtsuLeavesTheLeastVarianceWithinTheTwoSides) {
  const Dataset input = filled(picture(150, 9, 1, ValueType::uint8),
                               [](Vec3 p) { return p.x < 100 ? p.x / 2 + p.y : p.x + 3 * p.y - 40; });
  const std::vector<float> values = Result(input).values;
  const auto varianceWithin = [&](int level) {
    std::array<double, 2> count{}, sum{};
    for (const float value : values) {
      ++count[value > level];
      sum[value > level] += value;
    }
    return -sum[0] * sum[0] / count[0] - sum[1] * sum[1] / count[1];
  };
  int best = 0;
  for (int level = 1; level < 130; ++level) best = varianceWithin(level) < varianceWithin(best) ? level : best;
  Engine engine({device()});
  const Plan plan = makePlan(engine, {input}, recipeOf("threshold"));
  EXPECT_EQ(plan.steps[0].findings.at(0).value, best);
  EXPECT_EQ(plan.record.steps[0].values.at("low"), toText(best));
  expectPageless(noisy(volume({140, 6, 5})), recipeOf("threshold"), 0);

  EXPECT_THAT(run(withValues(picture(2, 1, 2), {1, 500, 2, 400}), "threshold").values, ElementsAre(0, 1, 1, 0));
  const Dataset constant = filled(picture(4, 4), level);
  EXPECT_THAT(run(constant, "threshold").values, Each(0));
  EXPECT_THAT(makePlan(engine, {constant}, recipeOf("threshold")).steps[0].warnings,
              ElementsAre(HasSubstr("all values are 500")));
}

TEST_P(Labels, AValueOnABreakGoesUp) {
  const Result classes = run(withValues(picture(5, 1), {-1, 30, 34, 35, NAN}), "classify breaks=30,35");
  EXPECT_THAT(classes.values, ElementsAre(1, 2, 2, 3, 0));
  EXPECT_EQ(classes.description.labelNames.at(2).name, "30 to 35");
  EXPECT_THAT(refusal(noisy(picture(2, 2)), "classify breaks=2,1"), HasSubstr("must rise"));
}

TEST_P(Labels, RelabellingMovesNamesAndWidensTheType) {
  Dataset input = labelRow({0, 1, 2, 3, 4});
  input.description.labelNames = {{1, {"liver"}}, {3, {"spleen"}}};
  const Result result = run(input, "relabel map=1:300,3:0,2:1");
  EXPECT_THAT(result.values, ElementsAre(0, 300, 1, 0, 4));
  EXPECT_THAT(result.description.labelNames, ElementsAre(testing::Pair(300, LabelName{"liver"})));
  EXPECT_THAT(run(input, "relabel map=2:-1 others=0").values, ElementsAre(0, 0, -1, 0, 0));
  EXPECT_THAT(refusal(input, "relabel map=1:2,1:3"), HasSubstr("two new ones"));
  EXPECT_THAT(refusal(input, "relabel map=1.5:2"), HasSubstr("pairs of labels"));
}

TEST_P(Labels, ArgmaxTakesTheFirstOfTheLargest) {
  EXPECT_THAT(run(withValues(picture(3, 1, 3), {1, 5, 5, NAN, -2, -1, 9, 0, 1}), "argmax").values,
              ElementsAre(1, 2, 0));
}

TEST_P(Labels, ComponentsAreThoseOfAFloodFill) {
  for (const Dataset& input : variedLabels()) {
    const Result before(input);
    for (const bool byCorners : {false, true}) {
      const std::string words = std::string("components connect=") + (byCorners ? "corners" : "faces");
      auto blobs = blobsOf(before, byCorners, false);
      EXPECT_EQ(largestDifference(run(input, words).values, painted(before, blobs)), 0) << words;
      std::erase_if(blobs, [](const auto& blob) { return blob.size() < 5; });
      EXPECT_EQ(largestDifference(run(input, words + " min-size=5").values, painted(before, blobs)), 0) << words;
      expectPageless(input, recipeOf(words), 0);
      expectPageless(input, recipeOf(words + " keep=4 number=false"), 0);
    }
  }
  EXPECT_THAT(run(labelRow({7, 0, 5, 5, 5, 7, 7, 0, 5, 5}), "components keep=2 number=false").values,
              ElementsAre(0, 0, 5, 5, 5, 7, 7, 0, 0, 0));
}

TEST_P(Labels, ThereMayBeMoreObjectsThanSixteenBitsHold) {
  const Dataset board = filled(labelled(picture(401, 400)), [](Vec3 p) { return std::fmod(p.x + p.y + 1, 2); });
  EXPECT_EQ(run(board, "components").at(399, 399), 80200);
  EXPECT_EQ(run(board, recipeOf("components"), {.pageCells = 30000}).at(399, 399), 80200);
  EXPECT_EQ(run(board, "components connect=corners").at(399, 399), 1);
}

TEST_P(Labels, AHoleIsFilledIfOneLabelSurroundsIt) {
  std::ptrdiff_t filledCells = 0;
  for (const Dataset& input : variedLabels()) {
    const Result before(input);
    std::map<Cell, double> filling;
    for (const std::vector<Cell>& hole : blobsOf(before, false, true)) {
      std::set<float> around;
      for (const Cell& cell : hole) {
        forEachAround(before, cell, 1, [&](const Cell& next, double) {
          if ((next[0] != cell[0]) + (next[1] != cell[1]) + (next[2] != cell[2]) != 1) return;
          around.insert(isWithin(before, next) ? std::fmax(valueAt(before, next), -1) : -1);
        });
      }
      around.erase(0);
      for (const Cell& cell : hole) filling[cell] = around.size() == 1 ? std::max(*around.begin(), 0.F) : 0;
    }
    filledCells += std::ranges::count_if(filling, [](const auto& cell) { return cell.second > 0; });
    const auto result = [&](const Cell& cell, int) { return valueAt(before, cell) + filling[cell]; };
    EXPECT_EQ(largestDifference(run(input, "morphology operation=fill-holes").values, mapped(before, result)), 0);
    expectPageless(input, recipeOf("morphology operation=fill-holes"), 0);
  }
  EXPECT_GT(filledCells, 5);
}

TEST_P(Labels, DistancesAreThoseToTheNearestOfAllCells) {
  std::vector<Dataset> inputs = variedLabels();
  inputs.push_back(filled(labelled(picture(9, 300)), [](Vec3 p) { return std::fmod(p.x + 41 * p.y, 401) != 0; }));
  for (const Dataset& input : inputs) {
    const Result before(input);
    const Vec3 spacing = input.description.grid.spacing();
    std::array<std::vector<Vec3>, 2> sides;
    for (const auto& [x, y, z] : cellsOf(before)) {
      if (!std::isnan(before.at(x, y, z)))
        sides[before.at(x, y, z) != 0].push_back({x * spacing.x, y * spacing.y, z * spacing.z});
    }
    std::vector<float> expected = mapped(before, [&](const Cell& cell, int) {
      const bool isObject = valueAt(before, cell) != 0;
      const Vec3 own{cell[0] * spacing.x, cell[1] * spacing.y, cell[2] * spacing.z};
      double nearest = INFINITY;
      for (const Vec3& other : sides[!isObject]) nearest = std::min(nearest, length(own - other));
      return isObject ? nearest : -nearest;
    });
    EXPECT_LE(largestDifference(run(input, "distance signed=true").values, expected), 1e-5);
    for (float& distance : expected) distance = distance < 0 ? 0 : distance;
    EXPECT_LE(largestDifference(run(input, "distance").values, expected), 1e-5);
    expectPageless(input, recipeOf("distance"), 0);
  }
}

TEST_P(Labels, TheNearestLabelWinsADilationAndTheEdgeErodesNothing) {
  for (const Dataset& input : variedLabels()) {
    const Result before(input);
    const auto dilated = [&](const Cell& cell, int) {
      std::pair<double, float> nearest{INFINITY, 0};
      forEachAround(before, cell, 3, [&](const Cell& other, double distance) {
        if (distance <= 3 && isWithin(before, other) && valueAt(before, other) > 0)
          nearest = std::min(nearest, {distance, valueAt(before, other)});
      });
      return nearest.second;
    };
    const auto eroded = [&](const Cell& cell, int) {
      bool stays = true;
      forEachAround(before, cell, 2, [&](const Cell& other, double distance) {
        stays &=
            distance > 2 || !isWithin(before, other) || !(std::abs(valueAt(before, other) - valueAt(before, cell)) > 0);
      });
      return stays ? valueAt(before, cell) : 0;
    };
    EXPECT_EQ(largestDifference(run(input, "morphology operation=dilate radius=3").values, mapped(before, dilated)), 0);
    EXPECT_EQ(largestDifference(run(input, "morphology operation=erode radius=2").values, mapped(before, eroded)), 0);
    expectPageless(input, recipeOf("morphology operation=close radius=2"), 0);
  }
  EXPECT_THAT(run(labelRow({0, 1, 0, 1, 2, 2, 0, 0, 0}), "morphology operation=close").values,
              ElementsAre(1, 1, 1, 1, 2, 2, 0, 0, 0));
  EXPECT_THAT(run(labelRow({0, 1, 0, 1, 1, 1, 0}), "morphology operation=open").values,
              ElementsAre(0, 0, 0, 1, 1, 1, 0));
}

TEST_P(Labels, EmptyAndFullMasksHaveResults) {
  const Dataset empty = labelRow({0, 0, 0}), full = labelRow({2, 2, 2});
  for (const std::string words : {"components", "components keep=1", "split", "distance",
                                  "morphology operation=close radius=99", "morphology operation=fill-holes"})
    EXPECT_THAT(run(empty, words).values, Each(0)) << words;
  EXPECT_THAT(run(full, "distance").values, Each(INFINITY));
  EXPECT_THAT(run(empty, "distance signed=true").values, Each(-INFINITY));
  EXPECT_THAT(run(full, "split").values, Each(1));
  EXPECT_THAT(run(full, "morphology radius=1e30").values, Each(2));
}

TEST_P(Labels, TouchingBallsAreSplitAtTheirNeck) {
  const Dataset pair = filled(labelled(volume({44, 25, 13}, {1, 1, 2})), [](Vec3 p) {
    return length(p - Vec3{12, 12, 12}) < 10 || length(p - Vec3{29, 12, 12}) < 10;
  });
  const Result before(pair);
  const auto side = [&](const Cell& cell, int) { return valueAt(before, cell) * (cell[0] <= 20 ? 1 : 2); };
  EXPECT_EQ(run(pair, "split distance=12").values, mapped(before, side));
  EXPECT_EQ(run(pair, "split distance=18").values, before.values);
  expectPageless(pair, recipeOf("split distance=3"), 0);
}

TEST_P(Labels, ARodHasNoNeckToBeSplitAt) {
  for (const double angle : {0., 0.1, 0.4, 0.785}) {
    const Dataset rod = filled(labelled(volume({140, 140, 1}, {1, 1, 1})), [=](Vec3 p) {
      const double x = p.x - 70, y = p.y - 70;
      return std::abs(x * std::cos(angle) + y * std::sin(angle)) < 60 &&
             std::abs(y * std::cos(angle) - x * std::sin(angle)) < 7.5;
    });
    EXPECT_EQ(run(rod, "split").values, Result(rod).values) << angle;
  }
}

TEST_P(Labels, EachChannelAndFrameHasItsOwnObjects) {
  Description series = picture(3, 1, 2);
  series.frames = 2;
  const Dataset input = withValues(series, {1, 1, 0, 1, 1, 1, 0, 1, 1, 0, 0, 1});
  EXPECT_THAT(run(input, "threshold low=0 components").values, ElementsAre(1, 1, 0, 1, 2, 1, 0, 1, 1, 0, 0, 2));
}

TEST_P(Labels, AVolumeOfEightTimesTheMemoryGivesTheSame) {
  Description data = volume({256, 256, 128}, {1, 1, 2});
  data.encoding.type = ValueType::uint8;
  std::vector<std::uint8_t> cells = randomValues<std::uint8_t>(data.whole().cells(), 0, 255);
  const Dataset input = datasetInMemory(data, std::move(cells));
  for (const std::string words : {"threshold low=180 components min-size=3", "threshold low=0 distance"}) {
    const Recipe recipe = recipeOf(words);
    EXPECT_TRUE(run(input, recipe, {.memoryBytes = 1 << 20}).values == run(input, recipe).values) << words;
  }
}

TEST_P(Labels, ThePresetCountsTheNucleiOfTheSample) {
  const Dataset cells = openDataset("sample:cells");
  EXPECT_EQ(toText(std::ranges::max(run(cells, findPreset("count-objects").recipe).values)),
            cells.description.metadata.at("nuclei"));
  EXPECT_EQ(std::ranges::max(run(cells, "channels pick=0 median threshold components min-size=20").values), 49);
}

}  // namespace
}  // namespace diptych::test
