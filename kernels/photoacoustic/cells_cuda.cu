#include "kernels/photoacoustic/cells.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(RemoveMean);
DIPTYCH_ON_GPU(UniversalTerm);
DIPTYCH_ON_GPU(AddWeighted);
DIPTYCH_ON_GPU(ToDecibels);
DIPTYCH_ON_GPU(Unmix);
DIPTYCH_ON_GPU(detail::Gate);
DIPTYCH_ON_GPU(detail::PickRows);
DIPTYCH_ON_GPU(detail::UnmixNonNegative);

}  // namespace diptych::kernels
