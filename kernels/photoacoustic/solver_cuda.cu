#include "kernels/photoacoustic/solver_cells.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(detail::SeededNoise);
DIPTYCH_ON_GPU(detail::SquaresOfColumns);
DIPTYCH_ON_GPU(detail::WindowsToTraces);

}  // namespace diptych::kernels
