#include "kernels/labels/strips.h"
#include "kernels/runtime/strip_cpu.h"

namespace diptych::kernels::detail {

DIPTYCH_STRIPS(Classify<float>);
DIPTYCH_STRIPS(Classify<double>);
DIPTYCH_STRIPS(LargestChannel<float>);
DIPTYCH_STRIPS(LargestChannel<double>);
DIPTYCH_STRIPS(Relabel);
DIPTYCH_STRIPS(FillBackground);
DIPTYCH_STRIPS(JoinDistances);

}  // namespace diptych::kernels::detail
