#include "kernels/intensity/cells.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(MixChannels);
DIPTYCH_ON_GPU(WhiteNoise);

}  // namespace diptych::kernels
