#include <gmock/gmock.h>

#include <cmath>

#include "core/data/text.h"
#include "core/run/outline.h"
#include "tests/core/results.h"

namespace diptych::test {
namespace {

using testing::HasSubstr;
using Floats = std::vector<float>;
constexpr double none = std::numeric_limits<double>::quiet_NaN();

Step formula(const std::string& value, std::map<std::string, std::string> others = {}) {
  others["value"] = value;
  return {"formula", others};
}

Dataset row(const std::vector<double>& values, int channels = 1) {
  return withValues(picture(std::ssize(values) / channels, 1, channels), values);
}

Description heights(const std::string& unit = "m", double metres = 1) {
  Description description = terrain(40, 30, 10, 20);
  description.quantity = heightQuantity;
  description.unit = unit;
  description.metresPerValue = metres;
  return description;
}

class Formula : public StepTest {
 protected:
  static Result of(const Inputs& inputs, const std::vector<Step>& steps, EngineOptions options = {}) {
    options.device = device();
    Engine engine(options);
    return Result(compute(engine, inputs, {steps}));
  }
  static Result of(const Dataset& input, const std::string& value) { return of({input}, {formula(value)}); }

  static void expectValues(const Result& result, const std::vector<double>& expected, double tolerance = 0) {
    EXPECT_LE(largestDifference(result.values, Floats(expected.begin(), expected.end())), tolerance)
        << testing::PrintToString(result.values);
  }
};
ON_EACH_DEVICE(Formula);

TEST_P(Formula, BindsAsPythonDoes) {
  // Each with v = 2, and again with the constant, which is folded beforehand.
  const std::vector<std::pair<std::string, double>> cases{{"-v^2", -4},
                                                          {"(-v)^2", 4},
                                                          {"v^3^v", 512},
                                                          {"v^-1", 0.5},
                                                          {"-v^-v*8", -2},
                                                          {"1-v-3", -4},
                                                          {"12/v/3", 2},
                                                          {"1+v*3", 7},
                                                          {"--v", 2},
                                                          {"3>v>1", 1},
                                                          {"(3>v)>1", 0},
                                                          {"1<v<2", 0},
                                                          {"1<v==2<=v!=3", 1},
                                                          {"v+1>=3", 1},
                                                          {"not v==1", 1},
                                                          {"not 0 and not v", 0},
                                                          {"1 or v and 0", 1},
                                                          {"(1 or v) and 0", 0},
                                                          {"v and 3", 1},
                                                          {"min(5,v,3)+max(1,0,v)", 4},
                                                          {"clamp(v,3,4)", 3},
                                                          {"clamp(v,0,1)", 1},
                                                          {"where(v-2,5,6)", 6},
                                                          {"cos(pi*v)", 1},
                                                          {"atan2(v,0)/pi", 0.5},
                                                          {"v", 2}};
  for (auto [text, value] : cases) {
    EXPECT_FLOAT_EQ(of(row({2}), text).values[0], value) << text;
    std::ranges::replace(text, 'v', '2');
    EXPECT_FLOAT_EQ(of(row({0}), text).values[0], value) << text;
  }
  expectValues(of({row({2})}, {formula("((v*a+b)*v+c)*v+d", {{"a", "3"}, {"b", "-5"}, {"c", "0.5"}, {"d", "7"}})}),
               {12});
}

TEST_P(Formula, PassesNodataOnExceptWhereItIsAskedFor) {
  const Dataset input = row({none, 0, -1, 4});
  expectValues(of(input, "0 * v"), {none, 0, 0, 0});
  expectValues(of(input, "0 and v"), {none, 0, 0, 0});
  expectValues(of(input, "1 < 0 < v"), {none, 0, 0, 0});
  expectValues(of(input, "v ^ 0"), {none, 1, 1, 1});
  expectValues(of(input, "1 / v"), {none, none, -1, 0.25});
  expectValues(of(input, "sqrt(v)"), {none, 0, none, 2});
  expectValues(of(input, "where(isnodata(1 / v), 9, v)"), {9, 9, -1, 4});
  expectValues(of(input, "where(v > 0, v, nodata)"), {none, none, none, 4});
  expectValues(of(input, "1 / (1 + exp(-1000 * v))"), {none, 0.5, 0, 1});
  expectValues(of(input, "nodata"), {none, none, none, none});

  const Result deep = of(filled(heights(), [](Vec3) { return -9998; }), "v - 1");
  EXPECT_EQ(deep.at(0, 0), -9999);
  EXPECT_TRUE(deep.description.encoding.hasNodata);
}

TEST_P(Formula, CombinesLayersOfAnyTypeWithTheirNeighboursAndChannels) {
  Description counts = picture(3, 1, 2, ValueType::int16);
  counts.encoding = {ValueType::int16, true, -1, 0.5, 100};
  const Inputs inputs{.image = row({1, 2, 3}), .layers = {{"old", withValues(counts, {2, 4, 6, -1, 10, 12})}}};
  expectValues(of(inputs, {formula("old - v")}), {100, 101, 101, none, 102, 103});
  expectValues(of(inputs, {formula("old[0](1,0) - v(-1,5)")}), {102, 104, 103});
  expectValues(of(inputs, {formula("v * 10"), formula("v + input")}), {11, 22, 33});
}

TEST_P(Formula, KeepsOpacityOutOfTheArithmetic) {
  Description rgba = picture(2, 1, 4, ValueType::uint8);
  rgba.hasAlpha = true;
  const Dataset input = withValues(rgba, {10, 20, 30, 255, 1, 2, 3, 0});
  const Result inverted = of(input, "255 - v");
  EXPECT_TRUE(inverted.description.hasAlpha);
  EXPECT_EQ(inverted.description.encoding.type, ValueType::float32);
  expectValues(inverted, {245, 235, 225, 1, 254, 253, 252, 0});
  const Result single = of(input, "v[2] - v[0] + v[3]");
  EXPECT_FALSE(single.description.hasAlpha);
  expectValues(single, {275, 2});
}

TEST_P(Formula, KnowsWhereEachCellIsToTheLastBit) {
  Description survey = terrain(3000, 4);
  survey.grid.indexToWorld = {{{{0.08, 0.06, 0}, {0.06, -0.08, 0}, {0, 0, 1}}}, {562'000.03, 5'116'000.07, 0}};
  const Dataset input = filled(survey, level);
  const auto expectExact = [&](const std::string& text, const std::function<double(Vec3)>& valueAt, double tolerance) {
    const Floats expected = Result(filled(survey, valueAt)).values;
    EXPECT_LE(largestDifference(of({tiled(input)}, {formula(text)}, {.pageCells = 999}).values, expected), tolerance)
        << text;
  };
  expectExact("x", eastward, 0);
  expectExact("y - 5116000.001", [](Vec3 at) { return at.y - 5116000.001; }, 2e-5);
  expectExact("y > 5116000.2", [](Vec3 at) { return at.y > 5116000.2; }, 0);
  EXPECT_EQ(of(filled(volume({2, 3, 4}, {1, 2, 3}), level), "x + 10*y + 100*z").at(1, 2, 3), 941);
}

TEST_P(Formula, GradientsPointEastAndNorthInEachChannel) {
  Description feet = heights("ft", 0.3048);
  feet.channels = 2;
  const Dataset plane = filled(feet, [](Vec3 at) { return 2 * at.x - 3 * at.y; });
  const Result result = of(plane, "dzdx + 10 * dzdy");
  expectValues(result, std::vector<double>(result.values.size(), -28 * 0.3048), 1e-4);

  const Dataset ramps = withValues(picture(2, 2, 2), {0, 0, 1, 5, 2, -7, 3, -2});
  expectValues(of(ramps, "dzdx"), {1, 5, 1, 5, 1, 5, 1, 5});
  expectValues(of(ramps, "dzdy"), {-2, 7, -2, 7, -2, 7, -2, 7});
}

TEST_P(Formula, GradientsAreThoseOfSlope) {
  Description inDegrees = heights(), scaled = heights("ft", 0.3048);
  inDegrees.grid.crs.geographic = true;
  inDegrees.grid.indexToWorld = {Affine::scaling({0.001, -0.001, 1}).axes, {10, 70, 0}};
  scaled.encoding = {ValueType::int16, true, 7, 0.5, 100};
  for (const Description& description : {heights(), inDegrees, scaled}) {
    const Dataset input = noisy(description, 0, 40);
    const Floats slopes = run(input, "slope unit=radians").values;
    EXPECT_LE(largestDifference(of(input, "atan(hypot(dzdx, dzdy))").values, slopes), 1e-6);
  }
}

TEST_P(Formula, ConvertedHeightsGiveTheSameSlope) {
  const Dataset feet = noisy(heights("ft", 0.3048));
  const Floats slopes = run(feet, "slope").values;
  EXPECT_LE(largestDifference(run(feet, "formula value=v*0.3048 unit=m slope").values, slopes), 1e-3);
  EXPECT_LE(largestDifference(run(feet, "formula value=v-100 slope").values, slopes), 1e-3);
  EXPECT_THAT(outline({feet}, recipeOf("formula value=v*0.3048 unit=m slope")).steps[1].warnings, testing::IsEmpty());
  EXPECT_THAT(outline({feet}, recipeOf("formula value=v*0.3048 slope")).steps[1].warnings, testing::SizeIs(1));
}

TEST(FormulaResult, ClaimsOnlyWhatFollowsFromTheFormula) {
  const Inputs inputs{.image = noisy(heights()),
                      .layers = {{"old", noisy(heights())}, {"feet", noisy(heights("ft", 0.3048))}}};
  const auto described = [&](const std::vector<Step>& steps) {
    const Description result = outline(inputs, {steps}).output;
    return result.quantity + "|" + result.unit + "|" + result.display.colourMap +
           (result.display.cyclic ? "|cyclic" : "");
  };
  for (const char* text : {"where(v > 5, v, nodata)", "(v(1,0) + v + old) / 3", "clamp(v + 2, 0, a)"})
    EXPECT_EQ(described({formula(text)}), "height|m|") << text;
  for (const char* text : {"v > 5", "v * old", "dzdx", "v / 0.3048", "sqrt(v)", "7"})
    EXPECT_EQ(described({formula(text)}), "formula result||viridis") << text;
  EXPECT_EQ(described({formula("where(abs(v - old) > a, v - old, 0)")}), "change in height|m|diverging");
  EXPECT_EQ(described({formula("(v - old) * 100", {{"unit", "cm"}})}), "change in height|cm|diverging");
  EXPECT_EQ(described({formula("feet * 0.3048 - v")}), "change in height|m|diverging");
  EXPECT_EQ(described({formula("feet - v")}), "formula result||viridis");
  EXPECT_EQ(described({formula("abs(v - old)")}), "absolute change in height|m|viridis");
  EXPECT_EQ(described({formula("v * 3", {{"unit", "kPa"}})}), "formula result|kPa|viridis");
  EXPECT_THAT(described({{"aspect"}, formula("where(input > 5, v, nodata)")}), testing::EndsWith("cyclic"));
  EXPECT_EQ(described({{"aspect"}, formula("v + 90")}), "formula result|°|viridis");
  EXPECT_EQ(described({{"slope"}, formula("v - old")}), "formula result||viridis");
}

TEST_P(Formula, TakesLabelsForNumbers) {
  const Result result = of(labelRow({0, 2, 3}), "(v == 2) / 2");
  EXPECT_NE(result.description.kind, Kind::labels);
  expectValues(result, {0, 0.5, 0});
}

TEST_P(Formula, IsTheSameInAnyPages) {
  Description series = volume({37, 29, 11}, {1, 2, 3});
  series.channels = 3;
  series.frames = 2;
  expectPageless(noisy(series), {{formula("sin(v(16,-16,2)) * v[1](-3,1,-16) + x*y - z + dzdy^3 / 1e4")}}, 0);
  Description inDegrees = terrain(301, 203, 0.01, 0.01);
  inDegrees.grid.crs.geographic = true;
  inDegrees.encoding = {ValueType::int16, true, 7};
  expectPageless(noisy(inDegrees), {{formula("where(v > v(1,1), atan2(dzdx, dzdy), log(v)) + y")}}, 0);
}

TEST_P(Formula, ComputesTheLongestAndDeepestOfFormulas) {
  // Each neighbour is used twice, too far apart for all to wait in slots.
  std::string sum = "0", nested = "v", chained = "v";
  for (int i = 0; i < 99; ++i) sum += "+v(" + toText(i % 33 - 16) + "," + std::to_string(i / 33) + ")";
  for (int i = 0; i < 64; ++i) nested.insert(0, "(v+" + toText(i) + ")-(").append(")");
  for (int i = 0; i < 64; ++i) chained.insert(0, "v-9<(").append(")<v+" + toText(i + 1));
  expectValues(of(row({3}), sum + "+" + sum), {594});
  expectValues(of(row({3}), nested), {35});
  expectValues(of(row({3, 20}), chained), {1, 0});
}

TEST_P(Formula, ShowsAMistakeAtItsColumn) {
  const Inputs inputs{.image = row({1, 2, 3}, 3), .layers = {{"old", row({1, 2}, 2)}}};
  const auto refused = [&](const std::string& text) { return errorOf([&] { of(inputs, {formula(text)}); }); };
  EXPECT_THAT(refused("v - olf"), HasSubstr("column 5. There is no layer or value named 'olf'. Did you mean 'old'?\n"
                                            "  v - olf\n"
                                            "      ^^^"));
  EXPECT_THAT(refused("v +"), HasSubstr("column 4. A value is missing"));
  EXPECT_THAT(refused("1 + v[3]"), HasSubstr("column 5. 'v' has no channel 3"));
  EXPECT_THAT(refused("v - old"), HasSubstr("column 5. This has 2 channels and an earlier value 3"));

  Description upright = volume({4, 4, 4});
  upright.grid.indexToWorld.axes = {{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}};
  EXPECT_THAT(refusal(noisy(upright), "formula value=dzdx"), HasSubstr("needs slices"));
}

}  // namespace
}  // namespace diptych::test
