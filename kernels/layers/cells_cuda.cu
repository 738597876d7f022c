#include "kernels/layers/cells.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(detail::Colorize);
DIPTYCH_ON_GPU(detail::Blend);
DIPTYCH_ON_GPU(detail::Mask);
DIPTYCH_ON_GPU(detail::CopyChannels);

}  // namespace diptych::kernels
