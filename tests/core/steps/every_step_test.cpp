#include <gmock/gmock.h>

#include <set>

#include "core/steps/step_type.h"
#include "tests/core/results.h"

// What must hold of every step, each run with the values that show it off.
namespace diptych::test {
namespace {

class EveryStep : public StepTest {
 protected:
  /// Of those that take the input by itself, less some that are meant to do otherwise.
  static std::vector<Recipe> recipesFor(const Description& input, const std::set<std::string>& exempt = {}) {
    std::vector<Recipe> recipes;
    for (const StepType& type : stepTypes()) {
      if (exempt.contains(type.name) || !whyUnsuitable(type, input).empty()) continue;
      const Recipe recipe{.steps = {{type.name, tellingValues(type, input)}}};
      if (errorOf([&] { run(noisy(input), recipe); }).empty()) recipes.push_back(recipe);
    }
    EXPECT_GE(recipes.size(), 20);
    return recipes;
  }
};
ON_EACH_DEVICE(EveryStep);

std::vector<float> channelOf(const Result& result, int channel) {
  std::vector<float> values;
  for (std::size_t i = channel; i < result.values.size(); i += result.description.channels)
    values.push_back(result.values[i]);
  return values;
}

double largestOf(const std::vector<float>& values) {
  double largest = 0;
  for (const float value : values) largest = std::fmax(largest, std::abs(value));
  return largest;
}

TEST_P(EveryStep, TreatsUnlikeChannelsEachAsIfAlone) {
  const Description one = volume({20, 18, 16});
  Description two = one;
  two.channels = 2;
  const std::array alone{randomValues<double>(one.whole().cells(), -1000, 1000, 1),
                         randomValues<double>(one.whole().cells(), 2, 12, 2)};
  std::vector<double> both;
  for (std::size_t i = 0; i < alone[0].size(); ++i) both.insert(both.end(), {alone[0][i], alone[1][i]});

  for (const Recipe& recipe : recipesFor(two, {"noise", "channels", "colorize", "log-compress"})) {
    const Result together = run(withValues(two, both), recipe);
    if (together.description.channels != 2) continue;
    for (int channel = 0; channel < 2; ++channel) {
      const std::vector<float> expected = run(withValues(one, alone[channel]), recipe).values;
      EXPECT_LE(largestDifference(channelOf(together, channel), expected), 1e-5 * largestOf(expected))
          << recipe.steps[0].op << ", channel " << channel;
    }
  }
}

TEST_P(EveryStep, TakesNanAndAnyNodataValueAlikeAndSpreadsNeither) {
  for (const Description& plain : {volume({24, 24, 24}), picture(96, 96), terrain(96, 96)}) {
    const auto holed = [&](double mark) {
      Description description = plain;
      if (!std::isnan(mark)) description.encoding = {.hasNodata = true, .nodata = mark};
      std::vector<double> values = randomValues<double>(plain.whole().cells(), 0.1, 0.9);
      values[plain.whole().offsetOf({11, 12, plain.grid.size[2] / 2, 0, 0})] = mark;
      return withValues(description, values);
    };
    const auto missingIn = [](const Result& result) {
      return std::ranges::count_if(result.values, [](float value) { return std::isnan(value); });
    };
    for (const Recipe& recipe : recipesFor(plain)) {
      SCOPED_TRACE(recipe.steps[0].op + " of " + toText(plain.kind));
      const Result nan = run(holed(NAN), recipe), low = run(holed(-9999), recipe);
      EXPECT_EQ(largestDifference(run(holed(30000), recipe).values, low.values), 0);
      EXPECT_LE(largestDifference(nan.values, low.values), 1e-5 * largestOf(low.values));
      // Enlarging makes several cells of one.
      EXPECT_LE(missingIn(nan) - missingIn(run(holed(0.5), recipe)), plain.whole().cells() / 50);
    }
  }
}

TEST_P(EveryStep, ShowsNothingOfAColourThatIsTransparent) {
  Description rgba = picture(64, 48, 4, ValueType::uint8);
  rgba.hasAlpha = true;
  const auto over = [&](double hidden) {
    std::vector<double> values = randomValues<double>(rgba.whole().cells() * 4, 0, 256);
    for (std::int64_t cell = 0; cell < rgba.whole().cells(); ++cell) {
      const bool shows = (cell % 64 / 8 + cell / 64 / 8) % 2 == 0;
      values[4 * cell + 3] = shows ? 255 : 0;
      if (!shows) std::fill_n(&values[4 * cell], 3, hidden);
    }
    return withValues(rgba, values);
  };
  // Statistics are of all cells, and the last two take a picture for numbers.
  for (const Recipe& recipe : recipesFor(rgba, {"normalize", "clip", "stretch", "formula", "envelope"})) {
    const Result black = run(over(0), recipe), white = run(over(255), recipe);
    if (!black.description.hasAlpha) continue;
    const std::size_t channels = black.description.channels;
    double most = 0;
    for (std::size_t i = 0; i < black.values.size(); ++i) {
      if (black.values[i / channels * channels + channels - 1] > 0)
        most = std::fmax(most, std::abs(black.values[i] - white.values[i]));
    }
    EXPECT_LE(most, 0.004 * largestOf(black.values)) << recipe.steps[0].op;
  }
}

TEST_P(EveryStep, GivesSixteenBitsWhatItGivesEight) {
  const Description narrow = picture(64, 48, 3, ValueType::uint8), wide = picture(64, 48, 3, ValueType::uint16);
  std::vector<double> levels = randomValues<double>(narrow.whole().cells() * 3, 0, 256), finer;
  for (double& level : levels) finer.push_back(257 * (level = std::floor(level)));
  // These have parameters in the values' own unit, or jump where a value is rounded.
  for (const Recipe& recipe :
       recipesFor(narrow, {"formula", "noise", "bilateral", "equalize", "classify", "threshold"})) {
    const Result eight = run(withValues(narrow, levels), recipe);
    Result sixteen = run(withValues(wide, finer), recipe);
    const double scale = largestOf(sixteen.values) > 100 * largestOf(eight.values) ? 257 : 1;
    for (float& value : sixteen.values) value /= scale;
    EXPECT_LE(largestDifference(sixteen.values, eight.values), 0.004 * largestOf(eight.values)) << recipe.steps[0].op;
  }
}

TEST_P(EveryStep, ThatOnlyMovesCellsKeepsEveryBitOfWideIntegers) {
  Description wide = volume({20, 18, 16});
  wide.channels = 2;
  wide.frames = 2;
  wide.encoding = {ValueType::int32};
  std::vector<double> odd(wide.whole().cells() * 2);
  for (std::size_t i = 0; i < odd.size(); ++i) odd[i] = (1 << 30) + 2. * i + 1;
  for (const char* words : {"flip axes=x", "crop size=5,6,7", "translate x=3", "rotate z=90", "rotate z=20", "elastic",
                            "resize size=7", "select frames=1", "channels pick=1", "jitter", "join with=input"}) {
    Engine engine({device()});
    const Dataset result = compute(engine, {withValues(wide, odd)}, recipeOf(words, {Interpolation::nearest}));
    ASSERT_EQ(result.description.encoding.type, ValueType::int32) << words;
    const std::span values(reinterpret_cast<const std::int32_t*>(result.source->resident({})),
                           result.description.whole().cells() * result.description.channels);
    EXPECT_TRUE(std::ranges::all_of(values, [&](double value) { return std::ranges::binary_search(odd, value); }))
        << words;
  }
}

}  // namespace
}  // namespace diptych::test
