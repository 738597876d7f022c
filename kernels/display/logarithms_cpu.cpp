#include "kernels/display/logarithms.h"
#include "kernels/runtime/parallel.h"

namespace diptych::kernels::detail {
namespace {

DIPTYCH_VECTORISED void takeRun(const float* __restrict values, std::int64_t count, float* __restrict logarithms) {
  for (std::int64_t i = 0; i < count; ++i) logarithms[i] = shownLogarithm(values[i]);
}

}  // namespace

void takeLogarithms(const float* values, std::int64_t count, float* logarithms) {
  constexpr std::int64_t valuesPerTask = 1 << 16;
  parallelFor(count, valuesPerTask, [&](std::int64_t first, std::int64_t last) {
    takeRun(values + first, last - first, logarithms + first);
  });
}

}  // namespace diptych::kernels::detail
