#include "kernels/runtime/strip.cuh"
#include "kernels/water/cells.h"

namespace diptych::kernels::detail {

DIPTYCH_STRIPS_ON_GPU(KeepStreams);
DIPTYCH_STRIPS_ON_GPU(MarkStreams<float>);
DIPTYCH_STRIPS_ON_GPU(MarkStreams<double>);
DIPTYCH_STRIPS_ON_GPU(MarkOutlets);
DIPTYCH_STRIPS_ON_GPU(LabelGround<std::uint8_t>);
DIPTYCH_STRIPS_ON_GPU(LabelGround<std::uint32_t>);
DIPTYCH_STRIPS_ON_GPU(HeightAbove<float>);
DIPTYCH_STRIPS_ON_GPU(HeightAbove<double>);
DIPTYCH_STRIPS_ON_GPU(ShrinkToHighest);

}  // namespace diptych::kernels::detail
