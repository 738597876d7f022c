#include <gmock/gmock.h>

#include <set>

#include "core/run/outline.h"
#include "core/steps/json.h"
#include "core/steps/presets.h"
#include "core/steps/step_type.h"
#include "core/steps/words.h"
#include "tests/core/results.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(RecipeFile, ReadsEveryFormOfValue) {
  const Recipe recipe = recipeFromJson(R"({"format": 1, "seed": 18446744073709551615,
    "sampling": {"interpolation": "cubic", "border": "wrap", "fill": -1.5},
    "steps": [{"op": "rotate", "angle": "-30..30", "p": 0.5}, {"op": "crop", "size": [224, "100..200"], "id": "cut"},
              {"op": "slope", "enabled": false}]})");
  const Recipe expected{{{"rotate", {{"angle", "-30..30"}, {"p", "0.5"}}},
                         {"crop", {{"size", "224,100..200"}}, true, "cut"},
                         {"slope", {}, false}},
                        {Interpolation::cubic, Border::wrap, -1.5},
                        UINT64_MAX};
  EXPECT_EQ(recipe, expected);
}

TEST(RecipeFile, TakesNamesAndKeywordsInAnyLetterCase) {
  const Recipe plain = recipeOf("slope unit=percent id=Steep color-relief ramp=Terrain", {.border = Border::wrap});
  EXPECT_EQ(
      recipeFromJson(R"({"Sampling": {"Border": "WRAP"}, "STEPS": [{"Unit": "Percent", "Op": "Slope", "ID": "Steep"},
                                                                          {"op": "color-relief", "ramp": "Terrain"}]})"),
      plain);
  EXPECT_EQ(recipeOf("SLOPE Unit=PERCENT id=Steep").steps[0], plain.steps[0]);
  EXPECT_EQ(plain.steps[1].values.at("ramp"), "Terrain") << "it may be a file's name";
}

TEST(RecipeFile, LoadsAsItWasSaved) {
  Recipe recipe = recipeOf("blur sigma=0.10,1e-7 crop size=3,4 enabled=false rotate angle=-0.1..7 id=turn",
                           {Interpolation::nearest, Border::mirror, 0.1, LabelInterpolation::vote, -1}, 9);
  recipe.sample = 4;
  recipe.key = "a/\"é\".png";
  EXPECT_EQ(recipeFromJson(toJson(recipe)), recipe);
  EXPECT_EQ(recipeFromJson(toJson({})), Recipe{});
}

TEST(RecipeFile, WholeNumbersMayHaveAPoint) {
  EXPECT_EQ(recipeFromJson(R"({"format": 1.0, "seed": 7.0, "steps": []})"), Recipe{.seed = 7});
  EXPECT_THAT(errorOf([] { recipeFromJson(R"({"format": 1.5, "steps": []})"); }), HasSubstr("whole number"));
}

TEST(RecipeFile, NamesWhatIsWrong) {
  const auto why = [](const std::string& json) { return errorOf([&] { recipeFromJson(json); }); };
  EXPECT_THAT(why(R"({"format": 2, "later": 1})"), HasSubstr("newer"));
  EXPECT_THAT(why(R"({"step": []})"), HasSubstr("Did you mean 'steps'"));
  EXPECT_THAT(why(R"({"steps": [{"op": "slop"}]})"), HasSubstr("Did you mean 'slope'"));
  EXPECT_THAT(why(R"({"steps": [{"op": "blur", "sigma": null}]})"), HasSubstr("'sigma' must be"));
  EXPECT_THAT(why(R"({"steps": [], "seed": -1})"), HasSubstr("'seed'"));
  EXPECT_THAT(why("{\n\"steps\": [}"), HasSubstr("line 2"));
  EXPECT_THAT(why(std::string(100000, '[')), HasSubstr("nested"));
}

TEST(RecipeWords, NameWhatIsWrong) {
  const auto why = [](const std::string& words) { return errorOf([&] { recipeOf(words); }); };
  EXPECT_THAT(why("hillshade azimut=3"), HasSubstr("Did you mean 'azimuth'"));
  EXPECT_THAT(why("hillshade altitude=91"), HasSubstr("altitude must be from 0 to 90, not '91'"));
  EXPECT_THAT(why("hillshade altitude=nan"), HasSubstr("altitude"));
  EXPECT_THAT(why("hillshade altitude=4,5"), HasSubstr("decimal point"));
  EXPECT_THAT(why("hillshade altitude=50..40"), HasSubstr("low end first"));
  EXPECT_THAT(why("hillshade variant=igr"), HasSubstr("Did you mean 'igor'"));
  EXPECT_THAT(why("crop size=2.5"), HasSubstr("whole numbers"));
  EXPECT_THAT(why("crop size=2 p=0.5"), HasSubstr("'p' is only for"));
  EXPECT_THAT(why("rotate 30"), HasSubstr("needs a name"));
  EXPECT_THAT(why("sigma=3"), HasSubstr("must follow"));
}

TEST(RecipeWords, SetChangesTheNamedStep) {
  Recipe recipe = recipeOf("blur blur");
  applySetting(recipe, "blur#2.sigma=1.5");
  EXPECT_THAT(toWords(recipe), ElementsAre("blur", "blur", "sigma=1.5"));
  applySetting(recipe, "blur.enabled=false");
  EXPECT_THAT(toWords(recipe), ElementsAre("blur", "id=blur#2", "sigma=1.5"));
  EXPECT_THAT(errorOf([&] { applySetting(recipe, "blurr.sigma=1"); }), HasSubstr("Did you mean 'blur'"));
}

std::string drawnAngle(const Recipe& recipe) {
  const StepOutcome last = outline({noisy(picture(4, 4))}, recipe).steps.back();
  return last.applied ? last.drawn.at("angle") : "";
}

TEST(Draws, DependOnSeedSampleAndKeyButNotOnOtherSteps) {
  const Recipe recipe = recipeOf("rotate angle=0..90");
  EXPECT_EQ(drawnAngle(recipeOf("blur sigma=1..2 rotate angle=0..90")), drawnAngle(recipe));
  const std::set<std::string> angles{drawnAngle(recipe), drawnAngle({recipe.steps, {}, 1}),
                                     drawnAngle({recipe.steps, {}, 0, 1}), drawnAngle({recipe.steps, {}, 0, 0, "a"})};
  EXPECT_EQ(angles.size(), 4);
}

TEST(Draws, AreUniformAndHeedTheProbability) {
  Recipe recipe = recipeOf("rotate angle=-30..30 p=0.25");
  double applied = 0, squares = 0;
  for (recipe.sample = 0; recipe.sample < 4000; ++recipe.sample) {
    const std::string angle = drawnAngle(recipe);
    if (angle.empty()) continue;
    ++applied;
    squares += std::pow(std::stod(angle), 2);
  }
  EXPECT_NEAR(applied, 1000, 100);
  EXPECT_NEAR(squares / applied, 300, 30);
}

TEST(StartingRecipe, ShadesHeightsAndNoOtherMap) {
  Description map = terrain(4, 4);
  EXPECT_THAT(toWords(startingRecipe(map)), ElementsAre("hillshade"));
  map.quantity = "slope";
  EXPECT_THAT(toWords(startingRecipe(map)), ElementsAre());
}

TEST(Declarations, AreCompleteAndTheirTellingValuesWork) {
  for (const StepType& type : stepTypes()) {
    SCOPED_TRACE(type.name);
    EXPECT_FALSE(type.help.empty() || type.title.empty() || type.kinds.empty());
    for (const Description& input :
         {terrain(40, 30), picture(40, 30, 3, ValueType::uint8), volume({20, 16, 9}, {1, 1, 3})}) {
      if (!whyUnsuitable(type, input).empty()) continue;
      for (const Parameter& parameter : parametersFor(type, input)) {
        EXPECT_FALSE(parameter.help.empty()) << parameter.name;
        EXPECT_LT(parameter.slider.low, parameter.slider.high) << parameter.name;
        if (!parameter.initial.empty()) validate(parameter, parameter.initial);
      }
      Engine engine;
      const std::string error =
          errorOf([&] { compute(engine, {noisy(input)}, {{{type.name, tellingValues(type, input)}}}); });
      EXPECT_THAT(error,
                  testing::AnyOf("", HasSubstr("needs field="), HasSubstr("needs with="), HasSubstr("needs labels")));
    }
  }
  EXPECT_FALSE(presets().empty());
}

}  // namespace
}  // namespace diptych::test
