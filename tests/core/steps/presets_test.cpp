#include "core/steps/presets.h"

#include <gmock/gmock.h>

#include "tests/core/results.h"

// The expected figures are those of torchvision and of nnU-Net's trainer.
namespace diptych::test {
namespace {

using Presets = StepTest;
ON_EACH_DEVICE(Presets);

Inputs labelled(const Description& image, const std::function<double(Vec3)>& labelAt) {
  Description labels = image;
  labels.kind = Kind::labels;
  labels.encoding = {ValueType::uint8};
  return {noisy(image), filled(labels, labelAt)};
}

int patchesHolding(Engine& engine, const Inputs& inputs, Recipe recipe, float label) {
  int holding = 0;
  for (; recipe.sample < 100; ++recipe.sample)
    holding += std::ranges::count(Result(*computeWithLabels(engine, inputs, recipe).labels).values, label) > 0;
  return holding;
}

TEST_P(Presets, ImagenetTakesAnyTypeOfPicture) {
  for (const auto& [type, white] :
       {std::pair{ValueType::uint8, 255.}, {ValueType::uint16, 65535.}, {ValueType::float32, 1.}}) {
    const Result result =
        run(filled(picture(300, 260, 3, type), [&](Vec3) { return 0.2 * white; }), findPreset("imagenet").recipe);
    EXPECT_NEAR(result.at(9, 9, 0, 0), (0.2 - 0.485) / 0.229, 1e-4) << white;
    EXPECT_NEAR(result.at(9, 9, 0, 2), (0.2 - 0.406) / 0.225, 1e-4) << white;
  }
}

TEST_P(Presets, APatchAroundACellHoldsAThinVesselAndPassesOverSpecks) {
  Engine engine({device()});
  const Recipe recipe = recipeOf("object-crop foreground=1 size=8 around=cell");
  const Inputs ring =
      labelled(volume({64, 64, 8}), [](Vec3 at) { return std::abs(std::hypot(at.x - 32, at.y - 32) - 28) < 1; });
  EXPECT_EQ(patchesHolding(engine, ring, recipe, 1), 100);

  // One class: an organ of 4096 cells, whose image is 1, and 16 specks.
  const auto inOrgan = [](Vec3 at) { return at.x < 16 && at.y < 16; };
  Inputs specks = labelled(volume({64, 64, 16}), [&](Vec3 at) {
    return inOrgan(at) || (at.x == 50 && at.z == 8 && std::fmod(at.y, 4) == 0);
  });
  specks.image = filled(specks.image.description, inOrgan);
  int holding = 0;
  for (Recipe drawn = recipe; drawn.sample < 100; ++drawn.sample)
    holding += std::ranges::count(Result(compute(engine, specks, drawn)).values, 1) > 0;
  EXPECT_GE(holding, 97);
}

TEST_P(Presets, GammaKeepsTheStatisticsAndContrastTheRange) {
  Engine engine({device()});
  const Inputs input{noisy(volume({20, 20, 20}), -1.5, 2)};
  const Statistics before = measure(engine, input, {})[0];
  const Statistics bent = measure(engine, input, recipeOf("gamma value=0.7 keep=statistics"))[0];
  EXPECT_NEAR(bent.mean, before.mean, 1e-5);
  EXPECT_NEAR(bent.deviation, before.deviation, 1e-5);
  const Statistics spread = measure(engine, input, recipeOf("contrast factor=1.25 keep=range"))[0];
  EXPECT_EQ(spread.minimum, before.minimum);
  EXPECT_EQ(spread.maximum, before.maximum);
}

TEST_P(Presets, NnunetPadsWithZeroAndAboveOneItsScaleShrinks) {
  Recipe start = findPreset("nnunet").recipe;
  start.steps.resize(2);
  start.steps[1].values["size"] = "24";
  Engine engine({device()});
  EXPECT_EQ(Result(compute(engine, labelled(volume({8, 8, 8}), level), start)).at(0, 0, 0), 0);

  const Result scaled = run(filled(volume({21, 21, 21}), eastward), "scale factor=1.4 of-view=true");
  EXPECT_NEAR(scaled.at(15, 10, 10), 10 + 5 * 1.4, 1e-4);
}

TEST_P(Presets, ThickSlicesTurnInTheirPlaneOnly) {
  const Dataset slices = filled(volume({32, 32, 6}, {1, 1, 5}), [](Vec3 at) { return at.z; });
  const Result turned = run(
      slices, recipeOf("rotate x=20 y=20 z=20 thick=plane scale factor=1.3 thick=plane", {.border = Border::nearest}));
  EXPECT_LE(largestDifference(turned.values, Result(slices).values), 1e-4);
}

TEST_P(Presets, ChannelsDrawApartAndAsOftenAsAsked) {
  Description two = volume({2, 2, 2});
  two.channels = 2;
  const Dataset ones = filled(two, [](Vec3) { return 1; });
  Engine engine({device()});
  int changed = 0, equal = 0;
  for (Recipe recipe = recipeOf("brightness factor=2..3 draw=channel p-channel=0.5 p=0.5"); recipe.sample < 1000;
       ++recipe.sample) {
    const Result result(compute(engine, {ones}, recipe));
    changed += result.values[0] > 1;
    equal += result.values[0] > 1 && result.values[0] == result.values[1];
  }
  EXPECT_NEAR(changed, 250, 45);
  EXPECT_EQ(equal, 0);
}

}  // namespace
}  // namespace diptych::test
