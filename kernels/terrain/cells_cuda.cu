#include "kernels/runtime/for_each_cell.cuh"
#include "kernels/terrain/cells.h"
#include "kernels/terrain/edge_slope.h"
#include "kernels/terrain/horizon_math.h"
#include "kernels/terrain/shadow_math.h"

namespace diptych::kernels {

DIPTYCH_ON_GPU(ColourRelief);
DIPTYCH_ON_GPU(BlendForArchaeology);
DIPTYCH_ON_GPU(HorizonCell);
DIPTYCH_ON_GPU(detail::SunlitCell);
DIPTYCH_ON_GPU(detail::ContinueSlope);

}  // namespace diptych::kernels
