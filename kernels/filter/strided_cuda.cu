#include "kernels/filter/strided.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(detail::StridedLine);

}  // namespace diptych::kernels
