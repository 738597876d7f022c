#include "kernels/warp/shapes/shape_cpu.h"

namespace diptych::kernels::detail {

template BrickWarper brickWarper<2, notValues>();
template BrickWarper brickWarper<3, notValues>();

}  // namespace diptych::kernels::detail
