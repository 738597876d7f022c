#include "kernels/warp/shapes/shape.cuh"

namespace diptych::kernels::detail {

template void launchShape<2, notValues>(Stream&, TaskList);
template void launchShape<3, notValues>(Stream&, TaskList);

}  // namespace diptych::kernels::detail
