#include "kernels/formula/gradient.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(detail::GradientCell);

}  // namespace diptych::kernels
