#include <cmath>

#include "core/data/key.h"
#include "kernels/runtime/parallel.h"
#include "tests/benchmarks/workloads.h"

namespace diptych::bench {
namespace {

/// Fractal hills down to the single cell, which no river has carved: they are full of sinks, and of large lakes.
Dataset fractalLand(std::int64_t side) {
  std::vector<float> heights(side * side);
  parallelFor(side, 16, [&](std::int64_t first, std::int64_t last) {
    std::vector<float> knots;
    for (std::int64_t y = first; y < last; ++y) {
      for (std::int64_t length = 1; length <= 1024; length *= 2) {
        const auto knot = [&](std::int64_t x, std::int64_t row) {
          return (Key{}.with(length, x, row).value() >> 40) * 0x1p-24F;
        };
        knots.clear();
        for (std::int64_t x = 0; x <= side / length + 1; ++x)
          knots.push_back(std::lerp(knot(x, y / length), knot(x, y / length + 1), 1.F * (y % length) / length));
        const float relief = 4 * std::pow(static_cast<float>(length), 0.85F);
        for (std::int64_t x = 0; x < side; ++x) {
          const float* pair = &knots[x / length];
          heights[y * side + x] += relief * (pair[0] + (pair[1] - pair[0]) * (x % length) / length);
        }
      }
    }
  });
  return datasetInMemory(
      {.kind = Kind::elevation, .grid = {{side, side, 1}, Affine::scaling({10, -10, 1}), Space::ground}},
      std::move(heights));
}

bool addAll(const std::string& device) {
  for (const auto& [name, words] : {std::pair{"fill-sinks", "fill-sinks"},
                                    {"flow-accumulation", "flow-accumulation unit=cells"},
                                    {"viewshed", "viewshed at=40000,-40000 height=100"}}) {
    addWorkload(device + "/" + name, [recipe = recipeOf(words)] {
      return Workload{.inputs = {fractalLand(8192)}, .recipes = {recipe}, .isWholeRaster = true};
    });
  }
  return true;
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): benchmarks register before main
const bool added = addAll("gpu") && addAll("cpu");

}  // namespace
}  // namespace diptych::bench
