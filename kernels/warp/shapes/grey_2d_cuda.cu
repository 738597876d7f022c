#include "kernels/warp/shapes/shape.cuh"

namespace diptych::kernels::detail {

template void launchShape<2, 1>(Stream&, TaskList);

}  // namespace diptych::kernels::detail
