#include <gmock/gmock.h>

#include "core/data/text.h"
#include "core/run/outline.h"
#include "core/run/plan.h"
#include "core/steps/json.h"
#include "core/steps/step_type.h"
#include "core/steps/words.h"
#include "tests/core/results.h"

// Whatever the recipe: paged equals whole, saved equals loaded, and a record equals its recipe.
namespace diptych::test {
namespace {

using AnyRecipe = StepTest;
ON_EACH_DEVICE(AnyRecipe);

std::string randomValue(const Parameter& parameter, std::mt19937& random) {
  if (parameter.type == ParameterType::boolean) return random() % 2 ? "true" : "false";
  if (!parameter.isNumeric())
    return parameter.choices.empty() ? "" : parameter.choices[random() % parameter.choices.size()];
  const auto number = [&] {
    const double value = std::lerp(parameter.slider.low, parameter.slider.high, random() * 0x1p-32);
    return parameter.isWhole() ? std::round(value) : value;
  };
  const auto [low, high] = std::minmax({number(), number()});
  return random() % 3 ? toText(low) : toText(low) + ".." + toText(high);
}

/// Steps that suit what comes before them, with about half of their values drawn from their sliders.
Recipe randomRecipe(const Dataset& input, std::mt19937& random) {
  Recipe recipe{.sampling = {static_cast<Interpolation>(random() % 3), static_cast<Border>(random() % 5)},
                .seed = random()};
  for (int attempt = 0; attempt < 100 && recipe.steps.size() < 4; ++attempt) {
    const Description current = outline({input}, recipe).output;
    const StepType& type = stepTypes()[random() % stepTypes().size()];
    if (!whyUnsuitable(type, current).empty()) continue;
    Step& step = recipe.steps.emplace_back(type.name, tellingValues(type, current));
    for (const Parameter& parameter : parametersFor(type, current)) {
      const std::string value = randomValue(parameter, random);
      if (parameter.offered && !value.empty() && random() % 2) step.values[parameter.name] = value;
    }
    const Outline result = outline({input}, recipe);
    if (!result.error.empty() || result.output.whole().cells() > 20000) recipe.steps.pop_back();
  }
  return recipe;
}

TEST_P(AnyRecipe, GivesOneResultHoweverItIsRunOrStored) {
  Description holed = terrain(61, 47), series = volume({23, 19, 11}, {1, -1, 2.5});
  holed.encoding = {.type = ValueType::int16, .hasNodata = true, .nodata = 7};
  series.frames = 2;
  const std::array inputs{noisy(holed), noisy(picture(53, 41, 3, ValueType::uint8)), noisy(series)};
  int computed = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    std::mt19937 random(seed);
    const Dataset& input = inputs[seed % inputs.size()];
    const Recipe recipe = randomRecipe(input, random);
    SCOPED_TRACE(toJson(recipe));
    ASSERT_EQ(recipeFromJson(toJson(recipe)), recipe);
    ASSERT_EQ(parseSteps(toWords(recipe)), recipe.steps);

    // Some mistakes, such as a standard deviation of 0, show only in the values.
    Engine engine({device()});
    Recipe record;
    if (!errorOf([&] { record = makePlan(engine, {input}, recipe).record; }).empty()) continue;
    const Result whole = run(input, recipe);
    EXPECT_EQ(largestDifference(run(tiled(input), recipe, {.pageCells = 600}).values, whole.values), 0);
    EXPECT_EQ(largestDifference(run(input, recipeFromJson(toJson(record))).values, whole.values), 0);
    ++computed;
  }
  EXPECT_GT(computed, 120);
}

TEST_P(AnyRecipe, IsComputedOrRefusedAtTheLimitsOfEachParameter) {
  const std::array inputs{noisy(picture(9, 7, 3, ValueType::uint8)), noisy(volume({7, 6, 5})), noisy(terrain(2, 2))};
  Engine engine({device()});
  int computed = 0;
  for (const StepType& type : stepTypes()) {
    const auto input =
        std::ranges::find_if(inputs, [&](const Dataset& one) { return whyUnsuitable(type, one.description).empty(); });
    for (const Parameter& parameter : type.parameters) {
      if (input == inputs.end() || !parameter.isNumeric()) continue;
      for (const double limit : {parameter.limits.low, parameter.limits.high}) {
        const Recipe recipe{{{type.name, {{parameter.name, toText(limit)}}}}};
        const Outline result = outline({*input}, recipe);
        if (!result.error.empty() || result.output.whole().cells() > 20000) continue;
        const std::string why = errorOf([&] { compute(engine, {*input}, recipe); });
        EXPECT_THAT(why, testing::AnyOf("", testing::StartsWith(type.name))) << toJson(recipe);
        computed += why.empty();
      }
    }
  }
  EXPECT_GT(computed, 100);
}

/// Level, but for a step up to the last row.
class HugeRamp final : public Source {
 public:
  static constexpr std::int64_t side = 66000;

  Access access() const override { return Access::random; }
  Index block() const override { return {side, 1, 1, 1, 1}; }
  void read(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    for (std::int64_t y = region.begin[yAxis]; y < region.end[yAxis]; ++y, values += region.size(xAxis)) {
      std::fill_n(values, region.size(xAxis), y == side - 1 ? std::byte{10} : std::byte{0});
    }
  }
};

// It takes most of a minute on two cores: run it with --gtest_also_run_disabled_tests.
TEST_P(AnyRecipe, DISABLED_ReachesTheLastRowOfMoreThanFourBillionCells) {
  Description huge = terrain(HugeRamp::side, HugeRamp::side);
  huge.encoding.type = ValueType::uint8;
  Engine engine({device(), 512 << 20});
  const Statistics slope =
      measure(engine, {{huge, std::make_shared<HugeRamp>()}}, recipeOf("slope unit=percent")).front();
  EXPECT_EQ(slope.count, HugeRamp::side * HugeRamp::side);
  EXPECT_EQ(slope.maximum, 100);
  EXPECT_DOUBLE_EQ(slope.mean, 150. / HugeRamp::side);
}

}  // namespace
}  // namespace diptych::test
