#include "kernels/labels/strips.h"
#include "kernels/reduce/survey_math.h"
#include "kernels/runtime/strip.cuh"

namespace diptych::kernels::detail {

DIPTYCH_STRIPS_ON_GPU(Classify<float>);
DIPTYCH_STRIPS_ON_GPU(Classify<double>);
DIPTYCH_STRIPS_ON_GPU(LargestChannel<float>);
DIPTYCH_STRIPS_ON_GPU(LargestChannel<double>);
DIPTYCH_STRIPS_ON_GPU(Relabel);
DIPTYCH_STRIPS_ON_GPU(FillBackground);
DIPTYCH_STRIPS_ON_GPU(JoinDistances);
DIPTYCH_STRIPS_ON_GPU(CountValues);
DIPTYCH_STRIPS_ON_GPU(BoundForeground);

}  // namespace diptych::kernels::detail
