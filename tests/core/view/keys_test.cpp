#include "core/view/keys.h"

#include <gmock/gmock.h>

#include "core/io/crs.h"
#include "core/view/figure_framing.h"
#include "tests/core/results.h"
#include "tests/support/files.h"

namespace diptych::test {
namespace {

using detail::ColourKey;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

struct Shown {
  std::vector<ColourKey> keys;
  std::shared_ptr<const Picture> picture;
};

Shown show(const Inputs& inputs, const std::string& words, const LabelLook& labelLook = {}) {
  Engine engine;
  const Camera camera = fittedCamera(inputs.image.description, Plane::axial, 200, 200);
  const auto frame = finalFrame(
      engine, inputs, {.recipe = recipeOf(words), .slices = {{camera}}, .labels = true, .labelLook = labelLook});
  return {detail::keysOf(engine, inputs, *frame, Side::after, 0.25), frame->slices.front().after.picture};
}

auto named(const char* name) { return Field(&ColourKey::Swatch::name, name); }

void expectAlike(std::uint32_t a, std::uint32_t b) {
  for (const int shift : {0, 8, 16}) EXPECT_NEAR(a >> shift & 255, b >> shift & 255, 2);
}

/// From 0 m in its first column to 190 m in its last.
Inputs ramp() { return {filled(terrain(20, 20), eastward)}; }

TEST(Keys, OfAColourReliefGiveTheHeightsOfItsColours) {
  for (const char* words : {"color-relief", "color-relief flip axes=y", "colorize map=magma low=0 high=190"}) {
    const auto [keys, picture] = show(ramp(), words);
    ASSERT_EQ(keys.size(), 1) << words;
    EXPECT_EQ(keys[0].quantity, "height");
    EXPECT_EQ(keys[0].ramp.front().value, 0);
    EXPECT_EQ(keys[0].ramp.back().value, 190);
    expectAlike(keys[0].ramp.front().colour, picture->pixels[0]);
    expectAlike(keys[0].ramp.back().colour, picture->pixels[19]);
  }
}

TEST(Keys, OfARampForAllTheWorldKeepToTheHeightsThatThereAre) {
  const ColourKey key = show(ramp(), "color-relief ramp=atlas").keys.at(0);
  EXPECT_THAT(key.ramp.front().value, testing::AllOf(testing::Le(0), testing::Gt(-20)));
  EXPECT_THAT(key.ramp.back().value, testing::AllOf(testing::Ge(190), testing::Lt(210)));
}

TEST(Keys, AreDroppedOnceAStepHasChangedTheColours) {
  EXPECT_THAT(show(ramp(), "color-relief hue angle=90").keys, IsEmpty());
  EXPECT_THAT(show(ramp(), "color-relief hue angle=90 as=top hillshade from=input blend with=top opacity=0.5").keys,
              IsEmpty());
}

TEST(Keys, OfClassesOverAHillshadeHaveTheColoursOfLevelGround) {
  const Inputs flat{filled(terrain(20, 20), level)};
  for (const std::string how : {"opacity=0.6", "mode=multiply"}) {
    const auto [keys, picture] =
        show(flat, "hillshade as=shade slope from=input classify breaks=30,45 blend with=shade " + how);
    ASSERT_EQ(keys.size(), 1);
    EXPECT_EQ(keys[0].quantity, "slope");
    EXPECT_THAT(keys[0].swatches, ElementsAre(named("below 30°"), named("30 to 45°"), named("45° and above")));
    expectAlike(keys[0].swatches[0].colour, picture->pixels[210]);
  }
}

TEST(Keys, OfADiscreteRampAreItsClasses) {
  const TemporaryFolder folder;
  writeFile(folder / "ramp.txt", "INTERPOLATION:DISCRETE\n50,255,0,0,255\n100,0,255,0,255\ninf,0,0,255,255\n");
  const auto [keys, picture] = show(ramp(), "color-relief ramp=" + (folder / "ramp.txt").string());
  EXPECT_THAT(keys.at(0).swatches, ElementsAre(ColourKey::Swatch{"up to 50", picture->pixels[5]},
                                               ColourKey::Swatch{"50 to 100", picture->pixels[6]},
                                               ColourKey::Swatch{"above 100", picture->pixels[11]}));
}

TEST(Keys, OfLabelsListThoseInSightThatAreNotHidden) {
  Dataset labels = labelRow({0, 1, 2, 5});
  labels.description.labelNames = {{1, {"liver"}}, {2, {"spleen"}}, {3, {"absent"}}};
  const auto keys = show({labels}, "", {.hidden = {2}, .colours = {{5, 0xff112233}}}).keys;
  EXPECT_THAT(keys.at(0).swatches, ElementsAre(named("liver"), ColourKey::Swatch{"5", 0xff112233}));
}

// On a polar stereographic map, every meridian runs straight to the pole at the origin.
TEST(Figures, FindTrueNorth) {
  const Grid polar{.space = Space::ground, .crs = parseCrs("EPSG:3413")};
  EXPECT_NEAR(detail::degreesToNorth(polar, {0, -1e6, 0}), 0, 0.01);
  EXPECT_NEAR(detail::degreesToNorth(polar, {1e6, -1e6, 0}), -45, 0.01);
  EXPECT_NEAR(detail::degreesToNorth(polar, {-1e6, 1e6, 0}), 135, 0.01);
}

}  // namespace
}  // namespace diptych::test
