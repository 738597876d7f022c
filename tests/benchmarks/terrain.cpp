#include "tests/benchmarks/workloads.h"

namespace diptych::bench {
namespace {

bool addTerrain(const std::string& device, const std::string& step, std::int64_t side) {
  return addWorkload(device + "/" + step, [=] {
    const Description dem{.kind = Kind::elevation,
                          .grid = {{side, side, 1}, Affine::scaling({10, -10, 1}), Space::ground},
                          .encoding = {.hasNodata = true, .nodata = -9999}};
    return Workload{{hills(dem, 1000)}, {recipeOf(step)}};
  });
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): benchmarks register before main
const bool added = addTerrain("gpu", "slope", 16384) && addTerrain("gpu", "aspect", 16384) &&
                   addTerrain("gpu", "hillshade", 16384) && addTerrain("cpu", "slope", 8192) &&
                   addTerrain("gpu", "sky-view", 1024) && addTerrain("cpu", "sky-view", 1024);

}  // namespace
}  // namespace diptych::bench
