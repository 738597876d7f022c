#include "kernels/labels/blobs_math.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {

DIPTYCH_ON_GPU(BlobCell);

}  // namespace diptych::kernels
