#include "kernels/warp/shapes/shape_cpu.h"

namespace diptych::kernels::detail {

template BrickWarper brickWarper<3, 1>();

}  // namespace diptych::kernels::detail
