#include <gmock/gmock.h>

#include "core/data/text.h"
#include "core/run/output_pass.h"
#include "core/run/plan.h"
#include "tests/core/results.h"

// What is computed as asked, though it is hardly what was meant, is warned of; and labels meet their image.
namespace diptych::test {
namespace {

using testing::HasSubstr;

std::string warningsFor(const Dataset& input, const std::string& words) {
  Engine engine;
  const Recipe recipe = recipeOf(words);
  return join(warningsOf(makePlan(engine, {input}, recipe), recipe), "\n");
}

TEST(Advice, ContrastAboutAMidGreyThatTheValuesAreFarFrom) {
  EXPECT_THAT(warningsFor(noisy(picture(9, 9, 1, ValueType::uint16), 0, 4095), "contrast factor=1.25"),
              HasSubstr("center=mean"));
  EXPECT_THAT(warningsFor(noisy(picture(9, 9), 0, 255), "contrast factor=0.5"), HasSubstr("center=mean"));
  EXPECT_EQ(warningsFor(noisy(picture(9, 9), 0, 1), "contrast factor=0.5"), "");
}

TEST(Advice, CropsThatAllLieOnTheDiagonal) {
  EXPECT_THAT(warningsFor(noisy(picture(32, 32)), "crop size=16,16 position=0..1"), HasSubstr("position=0..1,0..1"));
  EXPECT_EQ(warningsFor(noisy(picture(32, 32)), "crop size=16,16 position=0..1,0..1"), "");
}

TEST(Advice, LabelsThatAreMixedAsIntensities) {
  Description integers = volume({16, 16, 16});
  integers.encoding = {ValueType::uint8};
  const Dataset patches = filled(integers, [](Vec3 at) { return at.x < 8 ? 2 : 10; });
  EXPECT_THAT(warningsFor(patches, "resample spacing=0.7"), HasSubstr("--kind labels"));
  EXPECT_EQ(warningsFor(noisy(integers), "resample spacing=0.7"), "");
}

Dataset labelsOn(const Grid& grid) {
  return filled({.kind = Kind::labels, .grid = grid, .encoding = {ValueType::uint8}},
                [](Vec3 at) { return at.x < 2.9 ? 2 : 10; });
}

TEST(Advice, AnAreaThatWasFittedToTheFilesCellsDoesNotFollowAScale) {
  Description ground = picture(16, 16);
  ground.kind = Kind::elevation;
  ground.grid.space = Space::ground;
  EXPECT_THAT(warningsFor(noisy(ground), "streams scale=30"), HasSubstr("give one that suits scale="));
  EXPECT_EQ(warningsFor(noisy(ground), "streams scale=30 area=9000"), "");
}

TEST(LabelGrids, AReversedAxisIsAcceptedAndOtherCellsOnlyWhenAsked) {
  Engine engine;
  const Dataset image = noisy(volume({8, 8, 8}));
  const std::vector<float> expected = Result(labelsOn(image.description.grid)).values;
  const auto aligned = [&](const Grid& grid, bool asked) {
    const Inputs both = computeWithLabels(engine, {image, labelsOn(grid)}, {.sampling = {.alignsLabels = asked}});
    return Result(both.labels.value_or(image)).values;
  };
  Grid reversed = image.description.grid;
  reversed.indexToWorld = Affine::translation({7, 0, 0}) * Affine::scaling({-1, 1, 1});
  EXPECT_EQ(aligned(reversed, false), expected);
  const Grid finer = volume({16, 16, 16}, {0.5, 0.5, 0.5}).grid;
  EXPECT_THAT(errorOf([&] { aligned(finer, false); }), HasSubstr("--align-labels"));
  EXPECT_EQ(aligned(finer, true), expected);
}

TEST(LabelGrids, AMaskWithNoPlaceTakesTheImagesGrid) {
  Engine engine;
  const Dataset radiograph = noisy(volume({8, 6, 1}, {0.2, 0.2, 1})), mask = labelsOn(picture(8, 6).grid);
  const Result moved(computeWithLabels(engine, {radiograph, mask}, {}).labels.value_or(radiograph));
  EXPECT_EQ(moved.description.grid, radiograph.description.grid);
  EXPECT_EQ(moved.values, Result(mask).values);
}

}  // namespace
}  // namespace diptych::test
