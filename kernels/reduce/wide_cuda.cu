#include "kernels/reduce/wide.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(detail::RowMoments);
DIPTYCH_ON_GPU(detail::AddShare);
DIPTYCH_ON_GPU(detail::PickChannels);

}  // namespace diptych::kernels
