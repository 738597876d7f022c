#include "kernels/filter/regrid.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(detail::FillOutside);
DIPTYCH_ON_GPU(detail::TriangleMean);

}  // namespace diptych::kernels
