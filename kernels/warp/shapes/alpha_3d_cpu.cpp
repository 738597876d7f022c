#include "kernels/warp/shapes/shape_cpu.h"

namespace diptych::kernels::detail {

template BrickWarper brickWarper<3, 4>();

}  // namespace diptych::kernels::detail
