#include "kernels/intensity/cells.h"
#include "kernels/intensity/clear.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(MixChannels);
DIPTYCH_ON_GPU(WhiteNoise);
DIPTYCH_ON_GPU(detail::ReplaceClear);

}  // namespace diptych::kernels
