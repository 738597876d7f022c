#include "core/workspace/offers.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/data/text.h"
#include "core/io/samples/samples.h"
#include "tests/core/results.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> stepsAfterTaking(const Inputs& inputs, const std::string& words, const std::string& title) {
  std::vector<std::string> names;
  for (const Offer& offer : offersFor(inputs, recipeOf(words))) {
    if (offer.title == title) std::ranges::transform(offer.recipe.steps, std::back_inserter(names), &Step::op);
  }
  return names;
}

TEST(Offers, ThatWantHeightsTakeThePlaceOfTheStepThatUsedThemUp) {
  const Inputs ground{noisy(terrain(20, 20))};
  EXPECT_THAT(stepsAfterTaking(ground, "blur", "Slope"), ElementsAre("blur", "slope"));
  EXPECT_THAT(stepsAfterTaking(ground, "blur hillshade flip", "Slope"), ElementsAre("blur", "slope", "flip"));
  EXPECT_THAT(stepsAfterTaking(ground, "color-relief", "Aspect"), ElementsAre("aspect"));
  EXPECT_THAT(stepsAfterTaking(ground, "hillshade", "Preset: relief"), ElementsAre("color-relief"));
  EXPECT_THAT(stepsAfterTaking(ground, "hillshade", "Blur"), ElementsAre("hillshade", "blur"));
}

std::string wordsAfterTaking(const std::vector<Offer>& offers, const std::string& title) {
  const auto offer = std::ranges::find(offers, title, &Offer::title);
  return offer == offers.end() ? "not offered" : join(toWords(offer->recipe), " ");
}

TEST(Offers, KeepTheBranchesJoinedAndNeverReplaceAFormula) {
  const Inputs ground{noisy(terrain(20, 20))};
  EXPECT_EQ(wordsAfterTaking(offersFor(ground, recipeOf("hillshade as=h slope from=input as=s")), "Aspect"),
            "hillshade as=h aspect from=input as=s");
  EXPECT_EQ(wordsAfterTaking(offersFor(ground, recipeOf("formula value=dzdx")), "Aspect"), "formula value=dzdx aspect");
  EXPECT_EQ(wordsAfterTaking(detail::offersFrom(ground, recipeOf("blur hillshade"), {.step = 0}, {}), "Slope"),
            "blur as=blur hillshade as=hillshade slope from=blur");
}

TEST(Offers, StartWithTheLayerThatNothingReadsYet) {
  const Dataset survey = noisy(terrain(20, 20));
  const Inputs inputs{.image = survey, .layers = {{"first", survey}, {"second", survey}}};
  const std::vector<Offer> offers = offersFor(inputs, recipeOf("mask with=first"));
  EXPECT_EQ(wordsAfterTaking(offers, "Formula"), "mask with=first formula value=v - second");
  EXPECT_EQ(wordsAfterTaking(offers, "Join"), "mask with=first join with=second");
  EXPECT_EQ(wordsAfterTaking(offers, "Resample like first"), "mask with=first resample like=first");
  EXPECT_EQ(wordsAfterTaking(offersFor(inputs, recipeOf("hillshade")), "Formula"),
            "hillshade as=hillshade formula from=input value=v - first");
}

TEST(Offers, ThatFilterSignalsComeFirstAndGoBeforeTheReconstruction) {
  const Inputs scan = openSample("sample:photoacoustic");
  const Offer first = offersFor(scan, recipeOf("backproject")).front();
  EXPECT_THAT(first.keywords, testing::HasSubstr("photoacoustic"));
  EXPECT_THAT(stepsAfterTaking(scan, "backproject", "Remove mean"), ElementsAre("remove-mean", "backproject"));
  EXPECT_THAT(stepsAfterTaking(scan, "backproject", "Unmix"), ElementsAre("backproject", "unmix"));
}

}  // namespace
}  // namespace diptych::test
