#include "kernels/warp/shapes/shape.cuh"

namespace diptych::kernels::detail {

template void launchShape<2, 4>(Stream&, TaskList);

}  // namespace diptych::kernels::detail
