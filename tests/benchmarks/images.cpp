#include "tests/benchmarks/workloads.h"

namespace diptych::bench {
namespace {

Workload onVolume(std::array<std::int64_t, 3> size, const std::string& words, bool drawsAnew) {
  Recipe recipe = recipeOf(words);
  recipe.sampling.fill = 0;
  return {{hills({.kind = Kind::volume, .grid = {.size = size, .space = Space::patient}}, 1)}, {recipe}, drawsAnew};
}

Workload pictures() {
  Workload workload{.drawsAnew = true};
  Recipe recipe = recipeOf(
      "rotate angle=-30..30 crop size=224,224 hue angle=-20..20 saturation factor=0.6..1.4 "
      "normalize mean=123.675,116.28,103.53 std=58.395,57.12,57.375");
  for (recipe.seed = 0; recipe.seed < 256; ++recipe.seed) {
    workload.inputs.push_back(
        hills({.grid = {{512, 512, 1}}, .channels = 3, .encoding = {ValueType::uint8}}, 255, recipe.seed));
    workload.recipes.push_back(recipe);
  }
  return workload;
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): benchmarks register before main
const bool added =
    addWorkload("gpu/rotate", [] { return onVolume({512, 512, 512}, "rotate x=20 y=30 z=40", false); }) &&
    addWorkload("cpu/rotate", [] { return onVolume({256, 256, 256}, "rotate x=20 y=30 z=40", false); }) &&
    addWorkload("gpu/elastic", [] { return onVolume({240, 240, 155}, "elastic sigma=12 strength=2", true); }) &&
    addWorkload("gpu/pictures", pictures);

}  // namespace
}  // namespace diptych::bench
