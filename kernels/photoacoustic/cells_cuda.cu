#include "kernels/photoacoustic/cells.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(RemoveMean);
DIPTYCH_ON_GPU(UniversalTerm);
DIPTYCH_ON_GPU(AddWeighted);
DIPTYCH_ON_GPU(ToDecibels);
DIPTYCH_ON_GPU(Unmix);

}  // namespace diptych::kernels
