#include "core/workspace/offers.h"

#include <gmock/gmock.h>

#include <algorithm>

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

TEST(Offers, ThatFilterSignalsComeFirstAndGoBeforeTheReconstruction) {
  const Inputs scan = openSample("sample:photoacoustic");
  const Offer first = offersFor(scan, recipeOf("backproject")).front();
  EXPECT_THAT(first.keywords, testing::HasSubstr("photoacoustic"));
  EXPECT_THAT(stepsAfterTaking(scan, "backproject", "Remove mean"), ElementsAre("remove-mean", "backproject"));
  EXPECT_THAT(stepsAfterTaking(scan, "backproject", "Unmix"), ElementsAre("backproject", "unmix"));
}

}  // namespace
}  // namespace diptych::test
