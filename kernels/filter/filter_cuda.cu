#include "kernels/filter/separable_math.h"
#include "kernels/filter/shrink.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(UnpackCell);
DIPTYCH_ON_GPU(FilterLine);
DIPTYCH_ON_GPU(PackCell);
DIPTYCH_ON_GPU(ShrinkCell);

}  // namespace diptych::kernels
