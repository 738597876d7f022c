#include <gmock/gmock.h>

#include "core/data/text.h"
#include "core/workspace/branches.h"
#include "core/workspace/layer_names.h"
#include "tests/core/results.h"

namespace diptych::test {
namespace {

std::string wordsOf(const Recipe& recipe) { return join(toWords(recipe), " "); }

TEST(LayerNames, ARenameTouchesWholeNamesOnlyEvenInAWrongFormula) {
  Workspace work{
      .inputs = {.layers = {{"e5", {"a.tif"}}}},
      .edits = {.recipe = {{{.op = "formula", .values = {{"value", "e5+1e5*1.e5-e55(e5[0]"}, {"unit", "e5"}}},
                            {.op = "join", .values = {{"with", "input, e5"}}, .from = "e5"}}},
                .looks = {{"volume//@e5", {"magma"}}}},
      .view = {.layers = {"", "e5"}}};
  detail::renameLayer(work, "e5", "old");
  EXPECT_EQ(wordsOf(work.edits.recipe), "formula unit=e5 value=old+1e5*1.e5-e55(old[0] join from=old with=input, old");
  EXPECT_THAT(work.inputs.layers, testing::ElementsAre(testing::Key("old")));
  EXPECT_THAT(work.edits.looks, testing::ElementsAre(testing::Key("volume//@old")));
  EXPECT_EQ(work.view.layers.after, "old");
}

TEST(LayerNames, OfFilesAreFreeAndValid) {
  const Recipe recipe = recipeOf("slope as=dem");
  for (const auto& [path, name] : std::map<std::string, std::string>{{"/a/CT scan (2).nii.gz", "CT_scan_2"},
                                                                     {"/a/2019.tif", "layer_2019"},
                                                                     {"/a/dem.tif", "dem_2"},
                                                                     {"/a/ct/", "ct"},
                                                                     {"/a/x.tif", "x_2"},
                                                                     {"/a/地図.tif", "layer"}}) {
    EXPECT_EQ(detail::nameForFile(path, recipe, {}), name);
  }
  EXPECT_EQ(detail::nameForFile("2019.tif", recipeOf("formula value=abs(v-old)"), {}), "old");
}

TEST(Branches, ARemovedStepLeavesWhatSwitchingItOffWould) {
  const Inputs ground{noisy(terrain(12, 10))};
  const Recipe recipe =
      recipeOf("blur as=s1 flip as=s2 blur flip as=s3 blur from=s1 as=s4 flip formula value=v+2*s1+3*s2+4*s3+5*s4");
  Engine engine;
  for (std::size_t index = 0; index + 1 < recipe.steps.size(); ++index) {
    Recipe off = recipe, removed = recipe;
    off.steps[index].enabled = false;
    detail::removeStep(removed, index);
    EXPECT_EQ(Result(compute(engine, ground, removed)).values, Result(compute(engine, ground, off)).values)
        << wordsOf(removed);
  }
}

}  // namespace
}  // namespace diptych::test
