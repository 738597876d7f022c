#include "kernels/intensity/equalize.h"
#include "kernels/intensity/strips.h"
#include "kernels/runtime/strip.cuh"

namespace diptych::kernels::detail {

DIPTYCH_STRIPS_ON_GPU(Sharpen);
DIPTYCH_STRIPS_ON_GPU(Erase);
DIPTYCH_STRIPS_ON_GPU(SmoothGain);
DIPTYCH_STRIPS_ON_GPU(Project);
DIPTYCH_STRIPS_ON_GPU(PerspectiveField);
DIPTYCH_STRIPS_ON_GPU(CountLevels);
DIPTYCH_INDICES_ON_GPU(AccumulateLevels);
DIPTYCH_STRIPS_ON_GPU(ApplyLevels);

}  // namespace diptych::kernels::detail
