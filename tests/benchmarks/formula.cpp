#include "tests/benchmarks/workloads.h"

namespace diptych::bench {
namespace {

bool addChange(const std::string& device) {
  return addWorkload(device + "/formula", [] {
    const Description dem{.kind = Kind::elevation,
                          .grid = {{8192, 8192, 1}, Affine::scaling({10, -10, 1}), Space::ground},
                          .encoding = {.hasNodata = true, .nodata = -9999}};
    return Workload{.inputs = {hills(dem, 30)},
                    .recipes = {recipeOf("formula value=where(abs(v-old)>2,v-old,0)")},
                    .layers = {{"old", hills(dem, 30, 1)}}};
  });
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): benchmarks register before main
const bool added = addChange("gpu") && addChange("cpu");

}  // namespace
}  // namespace diptych::bench
