#include <cmath>

#include "core/data/key.h"
#include "kernels/runtime/parallel.h"
#include "tests/benchmarks/workloads.h"

namespace diptych::bench {
namespace {

Description cube(std::int64_t side) { return {.kind = Kind::volume, .grid = {{side, side, side}, {}, Space::patient}}; }

/// Lumps some twenty cells wide, with rough surfaces and specks around them, as a threshold leaves them.
Dataset lumps(std::int64_t side) {
  Description mask = cube(side);
  mask.kind = Kind::labels;
  mask.encoding.type = ValueType::uint8;
  std::vector<float> waves(side);
  for (std::int64_t i = 0; i < side; ++i) waves[i] = std::sin(i / 7.) + 0.3 * std::sin(i / 19.);
  std::vector<std::uint8_t> cells(side * side * side);
  parallelFor(side * side, 64, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t row = first; row < last; ++row) {
      std::uint64_t random = Key{}.with(row).value();
      for (std::int64_t x = 0; x < side; ++x) {
        random = random * 6364136223846793005 + 1442695040888963407;
        cells[row * side + x] =
            waves[x] * waves[row % side] * waves[row / side] + (random >> 40) * 0x1p-24F * 0.1F > 0.3F;
      }
    }
  });
  return datasetInMemory(mask, std::move(cells));
}

bool addAll(const std::string& device, std::int64_t square, std::int64_t side) {
  const auto add = [&](const std::string& name, const std::function<Dataset()>& input, const std::string& words,
                       bool isWhole) {
    addWorkload(device + "/" + name,
                [=] { return Workload{.inputs = {input()}, .recipes = {recipeOf(words)}, .isWholeRaster = isWhole}; });
  };
  const auto mask = [=] { return lumps(side); };
  const auto scan = [=] { return hills(cube(side), 1000); };
  add("median-2d", [=] { return hills({.grid = {{square, square, 1}}}, 1000); }, "median radius=2", false);
  add("median-3d", scan, "median", false);
  add("components", mask, "components", true);
  add("distance", mask, "distance", true);
  add("dilate", mask, "morphology operation=dilate radius=5", false);
  add("erode", mask, "morphology operation=erode radius=5", false);
  add("dilate-values", scan, "morphology operation=dilate radius=5", false);
  return true;
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): benchmarks register before main
const bool added = addAll("gpu", 8192, 512) && addAll("cpu", 1024, 128);

}  // namespace
}  // namespace diptych::bench
