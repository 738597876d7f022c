#include "kernels/runtime/for_each_cell.cuh"
#include "kernels/terrain/dominance.h"
#include "kernels/terrain/voids_math.h"

namespace diptych::kernels {

DIPTYCH_ON_GPU(detail::DominanceCell);
DIPTYCH_ON_GPU(detail::LoadHeights);
DIPTYCH_ON_GPU(detail::WidenClearance);
DIPTYCH_ON_GPU(detail::BridgeVoids);
DIPTYCH_ON_GPU(detail::SmoothVoids);
DIPTYCH_ON_GPU(detail::WriteFilled);

}  // namespace diptych::kernels
