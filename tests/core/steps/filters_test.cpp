#include <gmock/gmock.h>

#include "core/data/text.h"
#include "core/run/outline.h"
#include "tests/core/steps/brute_force.h"

namespace diptych::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using Filters = StepTest;
ON_EACH_DEVICE(Filters);

/// Colours, signed whole numbers with holes, and floats on thick slices. The rows are wider than a GPU's strips.
std::vector<Dataset> variedInputs() {
  Description holed = terrain(133, 9, 1, 2);
  holed.encoding = {.type = ValueType::int16, .hasNodata = true, .nodata = 7};
  return {noisy(picture(21, 8, 3, ValueType::uint8)), noisy(holed, -20, 20),
          noisy(volume({131, 4, 3}, {1, 1.5, 2}), -99, 99)};
}

TEST_P(Filters, TheMedianIsTheMiddleOfTheSortedWindow) {
  for (const Dataset& input : variedInputs()) {
    const Result before(input);
    for (const int radius : {1, 2, 3}) {
      const auto middle = [&](const Cell& cell, int channel) {
        std::vector<float> window;
        forEachAround(before, cell, radius,
                      [&](const Cell& other, double) { window.push_back(valueAt(before, other, channel)); });
        std::erase_if(window, [](float value) { return std::isnan(value); });
        std::nth_element(window.begin(), window.begin() + std::ssize(window) / 2, window.end());
        return window[window.size() / 2];
      };
      EXPECT_EQ(largestDifference(run(input, "median radius=" + toText(radius)).values, mapped(before, middle)), 0)
          << radius;
    }
    expectPageless(input, recipeOf("median"), 0);
  }
}

TEST_P(Filters, AWindowMayBeLargerThanTheData) {
  const Dataset row = withValues(picture(3, 1), {1, 9, 5});
  EXPECT_THAT(run(row, "median radius=40").values, Each(5));
  EXPECT_THAT(run(row, "morphology operation=dilate radius=1e9").values, Each(9));
  EXPECT_THAT(refusal(noisy(volume({4, 4, 4})), "median radius=40"), HasSubstr("lower the radius"));
  EXPECT_THAT(refusal(noisy(volume({4, 4, 4})), "bilateral sigma=40"), HasSubstr("lower sigma"));
}

TEST_P(Filters, TheBilateralFilterWeighsByDistanceAndByValue) {
  for (const Dataset& input : variedInputs()) {
    const Result before(input);
    const auto mean = [&](const Cell& cell, int channel) {
      double sum = 0, total = 0;
      forEachAround(before, cell, 3, [&](const Cell& other, double distance) {
        const double value = valueAt(before, other, channel), difference = value - valueAt(before, cell, channel);
        if (distance > 3 || std::isnan(value)) return;
        const double weight = std::exp(-distance * distance / 2 - difference * difference / (2 * 30 * 30));
        sum += weight * value;
        total += weight;
      });
      return sum / total;
    };
    const double rounding = isInteger(input.description.encoding.type) ? 0.5 : 0;
    std::vector<float> expected = mapped(before, mean);
    // A result that would pass for nodata moves on by one.
    const double moved = input.description.encoding.hasNodata ? 1 : 0;
    EXPECT_LE(largestDifference(run(input, "bilateral sigma=1 range=30").values, expected), rounding + moved + 1e-3);
    expectPageless(input, recipeOf("bilateral sigma=1 range=30"), 1e-4);
  }
}

TEST_P(Filters, ValuesTakeTheirExtremesWithinABall) {
  for (const Dataset& input : variedInputs()) {
    const Result before(input);
    for (const double sign : {1, -1}) {
      const auto extreme = [&](const Cell& cell, int channel) {
        double highest = -INFINITY;
        forEachAround(before, cell, 4, [&](const Cell& other, double distance) {
          if (distance <= 4 && isWithin(before, other))
            highest = std::fmax(highest, sign * valueAt(before, other, channel));
        });
        return sign * highest;
      };
      const std::string words = std::string("morphology radius=4 operation=") + (sign > 0 ? "dilate" : "erode");
      EXPECT_EQ(largestDifference(run(input, words).values, mapped(before, extreme)), 0) << words;
    }
    expectPageless(input, recipeOf("morphology operation=open radius=2"), 0);
  }
}

TEST_P(Filters, SharpeningAddsTheDifferenceFromTheBlur) {
  const Dataset input = noisy(volume({140, 9, 5}, {1, 1, 2}));
  const Result before(input), blurred = run(input, "blur sigma=1.5");
  const auto sharp = [&](const Cell& cell, int) { return 3 * valueAt(before, cell) - 2 * valueAt(blurred, cell); };
  EXPECT_LE(largestDifference(run(input, "sharpen sigma=1.5 amount=2").values, mapped(before, sharp)), 1e-3);
  expectPageless(input, recipeOf("sharpen"), 1e-3);
}

TEST_P(Filters, EdgesAreTheSlopePerUnitOfLength) {
  const Dataset ramp = filled(volume({140, 30, 15}, {0.5, 1, 2}), [](Vec3 p) { return 2 * p.x - 3 * p.y + 6 * p.z; });
  EXPECT_NEAR(run(ramp, "edges sigma=2").at(70, 15, 7), 7, 0.01);
  EXPECT_THAT(outline({ramp}, recipeOf("edges sigma=0.5")).steps[0].warnings, testing::Contains(HasSubstr("along z")));

  const Result level = run(filled(terrain(9, 9), [](Vec3 p) { return p.x == 40 ? NAN : 500; }), "edges");
  EXPECT_TRUE(std::isnan(level.at(4, 4)));
  EXPECT_NEAR(level.at(3, 4), 0, 1e-4);
  for (const Dataset& input : variedInputs()) expectPageless(input, recipeOf("edges"), 1e-4);
}

TEST_P(Filters, OneTileWithoutALimitGivesEachValueItsRank) {
  const Dataset input = noisy(picture(150, 20, 1, ValueType::uint8), 40, 90);
  const Result before(input);
  const auto rank = [&](const Cell& cell, int) {
    const float own = valueAt(before, cell);
    return std::ranges::count_if(before.values, [&](float value) { return value <= own; }) * 255. / 3000;
  };
  EXPECT_LE(largestDifference(run(input, "equalize tiles=1 limit=0").values, mapped(before, rank)), 0.501);
}

TEST_P(Filters, EqualizingGivesWhatOpenCvDoes) {
  const Dataset input =
      filled(picture(7, 5, 1, ValueType::uint8), [](Vec3 p) { return std::fmod(37 * p.x + 11 * p.y * p.y, 90); });
  // From cv2.createCLAHE(40, (2, 2)).
  EXPECT_THAT(
      run(input, "equalize tiles=2 limit=40").values,
      testing::ElementsAreArray({21, 128, 212, 69, 170, 37,  106, 42,  170, 255, 101, 191, 74,  149, 142, 223, 82, 180,
                                 51, 134, 227, 32, 138, 212, 82,  170, 58,  128, 219, 106, 174, 62,  142, 34,  85}));
  for (const Dataset& varied : variedInputs()) expectPageless(varied, recipeOf("equalize tiles=3"), 1);
  expectPageless(noisy(picture(131, 9, 1, ValueType::uint16), 0, 4000), recipeOf("equalize tiles=2"), 0);
  EXPECT_THAT(run(filled(volume({5, 5, 2}), level), "equalize").values, Each(500));
}

TEST_P(Filters, EqualizingKeepsGreysGrey) {
  const Result result =
      run(filled(picture(40, 8, 3, ValueType::uint8), [](Vec3 p) { return 100 + p.x; }), "equalize tiles=1 limit=0");
  for (int x = 0; x < 40; ++x) EXPECT_NEAR(result.at(x, 3, 0, 0), result.at(x, 3, 0, 2), 1);
  EXPECT_LT(result.at(0, 0), 30);
  EXPECT_EQ(result.at(39, 0), 255);
}

TEST_P(Filters, ProjectionsLeaveNodataOutAndStayInPlace) {
  Description stack = volume({2, 1, 3}, {1, 1, 2});
  const Dataset input = withValues(stack, {1, NAN, 5, NAN, 3, 4});
  EXPECT_THAT(run(input, "project").values, ElementsAre(5, 4));
  EXPECT_THAT(run(input, "project mode=min").values, ElementsAre(1, 4));
  EXPECT_THAT(run(input, "project mode=mean").values, ElementsAre(3, 4));
  EXPECT_EQ(run(input, "project").description.grid.indexToWorld.origin, (Vec3{0, 0, 2}));
  const Result side = run(input, "project axis=x mode=sum");
  EXPECT_THAT(side.values, ElementsAre(1, 5, 7));
  EXPECT_THAT(side.size(), ElementsAre(1, 3, 1));
  EXPECT_EQ(side.description.grid.indexToWorld({0, 2, 0}), (Vec3{0.5, 0, 4}));

  Description series = picture(2, 1, 1, ValueType::uint8);
  series.frames = 2;
  EXPECT_THAT(run(withValues(series, {200, 1, 100, 2}), "project mode=sum").values, ElementsAre(300, 3));
  stack = volume({135, 7, 6});
  stack.channels = stack.frames = 2;
  for (const std::string axis : {"x", "y", "z", "frames"})
    expectPageless(noisy(stack), recipeOf("project mode=mean axis=" + axis), 0);
}

TEST_P(Filters, ErasingBlanksOneBoxOfTheDrawnShare) {
  const Dataset input = filled(picture(200, 100), level);
  const Result erased = run(input, "erase area=0.1 ratio=0.2 value=7");
  EXPECT_EQ(std::ranges::count(erased.values, 7), 100 * 20);
  EXPECT_EQ(std::ranges::count(erased.values, 500), 200 * 100 - 2000);
  const std::int64_t first = std::ranges::find(erased.values, 7) - erased.values.begin();
  EXPECT_EQ(erased.at(first % 200 + 99, first / 200 + 19), 7);
  EXPECT_EQ(std::ranges::count(run(filled(volume({20, 20, 20}), level), "erase area=0.125 ratio=1").values, 0), 1000);
  expectPageless(input, recipeOf("erase"), 0);
}

TEST_P(Filters, ABiasFieldIsTheExponentialOfACubic) {
  const Dataset input = filled(volume({141, 5, 5}), level);
  const Result biased = run(input, "bias-field strength=0.5");
  EXPECT_NEAR(biased.at(70, 2, 2), 500, 1e-3);
  const auto logAt = [&](int step) { return std::log(biased.at(std::int64_t{30} * step, 1, 4)); };
  EXPECT_NEAR(logAt(0) - 4 * logAt(1) + 6 * logAt(2) - 4 * logAt(3) + logAt(4), 0, 1e-4);
  EXPECT_GT(std::ranges::max(biased.values) / std::ranges::min(biased.values), 1.5);
  EXPECT_THAT(run(input, "bias-field strength=0").values, Each(FloatNear(500, 1e-3)));
  expectPageless(input, recipeOf("bias-field"), 1e-3);
}

}  // namespace
}  // namespace diptych::test
