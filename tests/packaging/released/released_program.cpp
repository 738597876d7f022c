// A program as it would have been written against release 0.1.0, with each path and name that has changed since.
// NOLINTBEGIN(clang-diagnostic-deprecated-declarations)
#include "core/recipe/recipe.h"

// With that header alone.
static bool isValid(const diptych::Recipe& recipe) try {
  diptych::validateNames(recipe);
  diptych::validate(recipe);
  return true;
} catch (...) {
  return false;
}

#include <iostream>

#include "core/engine/cell_map.h"
#include "core/engine/chain.h"
#include "core/engine/claims.h"
#include "core/engine/engine.h"
#include "core/engine/evaluator.h"
#include "core/engine/export.h"
#include "core/engine/filter_pass.h"
#include "core/engine/fused_pass.h"
#include "core/engine/memo.h"
#include "core/engine/mix_pass.h"
#include "core/engine/outline.h"
#include "core/engine/pages.h"
#include "core/engine/pass.h"
#include "core/engine/plan.h"
#include "core/engine/preview.h"
#include "core/engine/reductions.h"
#include "core/engine/resampled.h"
#include "core/engine/samples.h"
#include "core/engine/search_guess.h"
#include "core/engine/source_reader.h"
#include "core/engine/statistics.h"
#include "core/engine/sweep.h"
#include "core/engine/tile.h"
#include "core/engine/tile_cache.h"
#include "core/engine/view_window.h"
#include "core/engine/written.h"
#include "core/jobs/job.h"
#include "core/jobs/scheduler.h"
#include "core/recipe/json.h"
#include "core/recipe/presets.h"
#include "core/recipe/words.h"
#include "core/view/colour_map.h"
#include "core/view/look.h"
#include "kernels/runtime/for_each_cell.h"

using namespace diptych;

int main() try {
  const Description description{.grid = {{3, 1, 1}}, .frames = 2};
  const Inputs inputs{datasetInMemory(description, std::vector<float>{1, 2, 3, 4, 5, 6})};
  const Recipe recipe = recipeFromJson(toJson(recipeOf("brightness factor=2")));
  Engine engine;
  const Written written = writtenImage(makePlan(engine, inputs, recipe), std::nullopt);

  const LayerKernel addOne = [](Stream&, const kernels::View& input, const kernels::View& output) {
    for (int x = 0; x < output.box.size(0); ++x) output.store(x, input.load(x) + 1);
  };
  const PassPtr pass = over(written.pass, written.pass->key.with("plus one"),
                            {.description = written.description, .run = eachLayer(addOne)});
  const Tile tile = computeOnHost(engine, pass, Job{});
  float lastFrame = 0;
  forEachLayer(layerOf(description, 0, 1), [&](std::int64_t wavelength, std::int64_t frame) {
    for (int x = 0; x < 3; ++x) lastFrame += tile.view(wavelength, frame).load(x);
  });

  const Outline outlined = outline(inputs, recipe);
  const std::vector<std::string> warnings = inputs.warnings();
  const Statistics doubled = measure(engine, inputs, recipe).front();
  std::cout << "sum " << lastFrame << ", mean " << doubled.mean << ", steps " << outlined.steps.size() << ", warnings "
            << warnings.size() << ", valid " << isValid(recipe) << isValid({{{"no-such-step"}}}) << ", colour "
            << isColour(description) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
// NOLINTEND(clang-diagnostic-deprecated-declarations)
