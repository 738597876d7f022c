#include <gmock/gmock.h>

#include "core/data/text.h"
#include "core/run/export.h"
#include "core/run/outline.h"
#include "core/run/plan.h"
#include "core/steps/json.h"
#include "core/steps/layers/names.h"
#include "core/steps/step_type.h"
#include "core/steps/words.h"
#include "core/view/final_patches.h"
#include "tests/core/results.h"
#include "tests/support/files.h"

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

/// A value for a parameter that names layers; or else nothing.
std::string randomUse(const Parameter& parameter, const std::vector<LayerOutline>& layers, std::mt19937& random) {
  const auto name = [&] { return layers[random() % layers.size()].name; };
  if (parameter.type == ParameterType::layer) return name();
  if (parameter.type == ParameterType::layers) return join({name(), name()}, ",");
  if (parameter.type != ParameterType::formula) return "";
  return join({"where(v(1,-1) >", name(), ", v * a,", name(), "- dzdx)"}, " ");
}

/// Steps that suit what comes before them, with about half of their values drawn from their sliders. With layers among
/// the inputs, they name their results, branch, and often combine.
Recipe randomRecipe(const Inputs& inputs, std::mt19937& random) {
  const bool branches = !inputs.layers.empty();
  Recipe recipe{.sampling = {static_cast<Interpolation>(random() % 3), static_cast<Border>(random() % 5)},
                .seed = random()};
  for (int attempt = 0; attempt < 200 && recipe.steps.size() < (branches ? 6 : 4); ++attempt) {
    const Outline before = outline(inputs, recipe);
    const StepType& type = stepTypes()[random() % stepTypes().size()];
    if (branches && type.family != "layers" && type.name != "resample" && random() % 4 > 0) continue;
    const LayerOutline* start =
        branches && random() % 3 == 0 ? &before.layers[random() % before.layers.size()] : nullptr;
    const Description& current = start ? start->description : before.output;
    if (!whyUnsuitable(type, current).empty()) continue;
    Step& step = recipe.steps.emplace_back(type.name, tellingValues(type, current));
    if (start) step.from = start->name;
    if (branches) step.as = "step" + std::to_string(recipe.steps.size());
    for (const Parameter& parameter : parametersFor(type, current)) {
      const std::string value = randomValue(parameter, random);
      if (parameter.offered && !value.empty() && random() % 2) step.values[parameter.name] = value;
      if (const std::string use = branches ? randomUse(parameter, before.layers, random) : ""; !use.empty()) {
        step.values[parameter.name] = use;
      }
    }
    if (step.values.contains("like") && random() % 2) {
      std::erase_if(step.values, [](const auto& value) { return value.first != "like" && value.first != "filter"; });
    } else {
      step.values.erase("like");
    }
    const Outline result = outline(inputs, recipe);
    if (!result.error.empty() || result.output.whole().cells() > 20000) recipe.steps.pop_back();
  }
  return recipe;
}

Dataset reseeded(const Description& description, unsigned seed, double high = 200) {
  return withValues(description,
                    randomValues<double>(description.whole().cells() * description.channels, 0, high, seed));
}

/// A map with holes, a photograph or a series of volumes.
Dataset inputFor(unsigned seed) {
  Description holed = terrain(61, 47), series = volume({23, 19, 11}, {1, -1, 2.5});
  holed.encoding = {.type = ValueType::int16, .hasNodata = true, .nodata = 7};
  series.frames = 2;
  return noisy(std::array{holed, picture(53, 41, 3, ValueType::uint8), series}[seed % 3]);
}

/// With labels, a layer on the same cells, and one that is shifted, turned and finer if the input has a place.
Inputs withLayers(const Dataset& input, std::mt19937& random) {
  Description same = input.description;
  same.channels = 1;
  same.frames = 1;
  Description labels = same, other = same;
  labels.kind = Kind::labels;
  labels.encoding = {ValueType::uint8};
  if (other.grid.space != Space::pixels) {
    const double cell = std::lerp(0.5, 1.3, random() * 0x1p-32);
    other.grid.indexToWorld = other.grid.indexToWorld * Affine::translation({5.3, -2.1}) * Affine::rotation(zAxis, 20) *
                              Affine::scaling({cell, cell, 1});
  }
  return {
      input, reseeded(labels, random(), 3), {{"same", reseeded(same, random())}, {"other", reseeded(other, random())}}};
}

Inputs allTiled(Inputs inputs) {
  inputs.image = tiled(inputs.image);
  for (auto& [name, layer] : inputs.layers) layer = tiled(layer);
  return inputs;
}

std::vector<float> valuesOf(const EngineOptions& options, const Inputs& inputs, const Recipe& recipe) {
  Engine engine(options);
  return Result(compute(engine, inputs, recipe)).values;
}

TEST_P(AnyRecipe, GivesOneResultHoweverItIsRunOrStored) {
  int computed = 0, combined = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const Inputs inputs = seed % 2 ? withLayers(inputFor(seed), random) : Inputs{inputFor(seed)};
    const Recipe recipe = randomRecipe(inputs, random);
    SCOPED_TRACE(toJson(recipe));
    ASSERT_EQ(recipeFromJson(toJson(recipe)), recipe);
    ASSERT_EQ(parseSteps(toWords(recipe)), recipe.steps);

    // Some mistakes, such as a standard deviation of 0, show only in the values.
    Engine engine({device()});
    Recipe record;
    if (!errorOf([&] { record = makePlan(engine, inputs, recipe).record; }).empty()) continue;
    const std::vector<float> whole = valuesOf({device()}, inputs, recipe);
    EXPECT_EQ(largestDifference(valuesOf({.device = device(), .pageCells = 600}, allTiled(inputs), recipe), whole), 0);
    EXPECT_EQ(largestDifference(valuesOf({device(), 64 << 10, 2000}, allTiled(inputs), recipe), whole), 0);
    EXPECT_EQ(largestDifference(valuesOf({device()}, inputs, recipeFromJson(toJson(record))), whole), 0);
    ++computed;
    combined += std::ranges::any_of(recipe.steps, [](const Step& step) { return !layersUsedBy(step).empty(); });
  }
  EXPECT_GT(computed, 240);
  EXPECT_GT(combined, 100);
}

/// What a view gets, which fills the caches most; or nothing for a recipe that is refused.
std::vector<float> viewOf(Engine& engine, const Inputs& inputs, const Recipe& recipe) {
  std::vector<float> values;
  errorOf([&] { values = finalPatches(engine, inputs, recipe, {{.wholeWithin = 1000}}, {}).front()->values; });
  return values;
}

TEST_P(AnyRecipe, GivesTheSameOnAWarmEngineAfterAnyChange) {
  const TemporaryFolder folder;
  int mattered = 0;
  for (unsigned seed = 0; seed < 90; ++seed) {
    std::mt19937 random(seed);
    Inputs inputs = withLayers(inputFor(seed), random);
    Recipe recipe = randomRecipe(inputs, random);
    const auto writeFiles = [&] {
      writeFile(folder / "ramp.txt", "0 0 0 0\n200 255 " + std::to_string(100 + random() % 100) + " 0\n");
      const Description field{.kind = Kind::volume, .grid = {{53, 41, 1}}, .channels = 2};
      Engine engine;
      exportOutputs(engine, {reseeded(field, random(), 3)}, {{.path = folder / "field.mhd"}}, {.overwrite = true});
    };
    writeFiles();
    const std::array<Step, 3> readers{{{"color-relief", {{"ramp", folder / "ramp.txt"}}},
                                       {"displace", {{"field", folder / "field.mhd"}}},
                                       {"object-crop", {{"size", "9"}}}}};
    recipe.steps.insert(recipe.steps.begin(), readers[seed % 3])->as = "read";
    recipe.steps[1].from = recipe.steps[1].from.empty() ? inputLayer : recipe.steps[1].from;
    if (seed % 2) recipe.steps.push_back({"blend", {{"with", "read"}, {"opacity", "0.5"}}});
    SCOPED_TRACE(toJson(recipe));

    const auto renew = [&](Dataset& dataset, double high = 200) {
      dataset = reseeded(dataset.description, random(), high);
    };
    const std::array<std::function<void()>, 7> changes{
        [&] { renew(inputs.image); },
        [&] { renew(*inputs.labels, 3); },
        [&] { renew(inputs.layers["same"]); },
        [&] { std::swap(inputs.layers["same"], inputs.layers["other"]); },
        [&] { inputs.layers["same"].description.grid.indexToWorld.origin.x += 2; },
        [&] { inputs.layers["other"].description.display.cyclic = true; },
        writeFiles};
    Engine warm({device()});
    std::vector<float> last = viewOf(warm, inputs, recipe);
    for (const auto& change : changes) {
      change();
      Engine fresh({device()});
      const std::vector<float> now = viewOf(fresh, inputs, recipe);
      ASSERT_EQ(largestDifference(viewOf(warm, inputs, recipe), now), 0) << "change " << &change - changes.data();
      mattered += largestDifference(std::exchange(last, now), now) > 0;
    }
  }
  EXPECT_GT(mattered, 200);
}

TEST_P(AnyRecipe, AStepAfterAColourReliefIsOfItsOwnInput) {
  Engine engine({device()});
  const Recipe recipe = recipeOf("color-relief blur");
  viewOf(engine, {reseeded(terrain(20, 20), 1)}, recipe);
  EXPECT_EQ(viewOf(engine, {reseeded(terrain(20, 20), 2)}, recipe), run(reseeded(terrain(20, 20), 2), recipe).values);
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
