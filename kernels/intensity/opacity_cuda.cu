#include "kernels/intensity/opacity.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(detail::Premultiply);
DIPTYCH_ON_GPU(detail::Unpremultiply);

}  // namespace diptych::kernels
