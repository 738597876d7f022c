#include "kernels/warp/shapes/shape.cuh"

namespace diptych::kernels::detail {

template void launchShape<3, 3>(Stream&, TaskList);

}  // namespace diptych::kernels::detail
