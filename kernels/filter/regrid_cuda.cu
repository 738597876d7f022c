#include "kernels/filter/regrid.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(detail::FillOutside);

}  // namespace diptych::kernels
