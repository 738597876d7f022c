#include "kernels/filter/median_math.h"
#include "kernels/runtime/strip.cuh"

namespace diptych::kernels::detail {

DIPTYCH_STRIPS_ON_GPU(Median);
DIPTYCH_STRIPS_ON_GPU(Median3x3);
DIPTYCH_STRIPS_ON_GPU(Median5x5);
DIPTYCH_STRIPS_ON_GPU(Median3x3x3);

}  // namespace diptych::kernels::detail
