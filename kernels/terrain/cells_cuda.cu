#include "kernels/runtime/for_each_cell.cuh"
#include "kernels/terrain/cells.h"
#include "kernels/terrain/horizon_math.h"

namespace diptych::kernels {

DIPTYCH_ON_GPU(ColourRelief);
DIPTYCH_ON_GPU(BlendForArchaeology);
DIPTYCH_ON_GPU(HorizonCell);

}  // namespace diptych::kernels
