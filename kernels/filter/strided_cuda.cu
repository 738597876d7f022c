#include "kernels/filter/strided.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(detail::StridedLine);
DIPTYCH_ON_GPU(detail::BetweenNodes);

}  // namespace diptych::kernels
