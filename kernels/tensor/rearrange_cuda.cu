#include "kernels/runtime/for_each_listed_cell.cuh"
#include "kernels/tensor/rearrange_math.h"

namespace diptych::kernels::detail {
namespace {

struct RearrangeCell {
  Rearrangement copy;
  int* misfit;

  __device__ void operator()(int x, int y, int z) const {
    const Strided &from = copy.from, &to = copy.to;
    std::int64_t source = offsetIn(from, x, y, z, 0), target = offsetIn(to, x, y, z, 0);
    const auto copyAll = [&](auto zero, const auto& load) {
      for (int c = 0; c < copy.channels; ++c, source += from.pitch[3], target += to.pitch[3]) {
        if (!storeElement<decltype(zero)>(to, target, load())) *misfit = 1;
      }
    };
    withElement(to.element, [&](auto zero) {
      if (from.element == Element::float32) return copyAll(zero, [&] { return loadElement<float>(from, source); });
      copyAll(zero, [&] {
        return withElement(from.element, [&](auto stored) { return loadElement<decltype(stored)>(from, source); });
      });
    });
  }
};

}  // namespace

void rearrangeOnGpu(Stream& stream, std::span<const Rearrangement> copies, int* misfit) {
  std::vector<RearrangeCell> cells;
  for (const Rearrangement& copy : copies) cells.push_back({copy, misfit});
  forEachListedCell<RearrangeCell>(stream, cells, [](const RearrangeCell& cell) { return Box{.end = cell.copy.size}; });
}

}  // namespace diptych::kernels::detail
