#include "kernels/runtime/strip_cpu.h"
#include "kernels/water/cells.h"

namespace diptych::kernels::detail {

DIPTYCH_STRIPS(KeepStreams);
DIPTYCH_STRIPS(MarkStreams<float>);
DIPTYCH_STRIPS(MarkStreams<double>);
DIPTYCH_STRIPS(MarkOutlets);
DIPTYCH_STRIPS(LabelGround<std::uint8_t>);
DIPTYCH_STRIPS(LabelGround<std::uint32_t>);
DIPTYCH_STRIPS(HeightAbove<float>);
DIPTYCH_STRIPS(HeightAbove<double>);
DIPTYCH_STRIPS(ShrinkToHighest);

}  // namespace diptych::kernels::detail
