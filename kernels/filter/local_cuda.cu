#include "kernels/filter/local_math.h"
#include "kernels/runtime/strip.cuh"

namespace diptych::kernels::detail {

DIPTYCH_STRIPS_ON_GPU(Pad<Ranking>);
DIPTYCH_STRIPS_ON_GPU(Pad<Weighing>);
DIPTYCH_STRIPS_ON_GPU(CopyChannel);
DIPTYCH_STRIPS_ON_GPU(Bilateral);
DIPTYCH_STRIPS_ON_GPU(DoubleSpans);
DIPTYCH_STRIPS_ON_GPU(LowestInBall);
DIPTYCH_STRIPS_ON_GPU(FilterPairs);
DIPTYCH_STRIPS_ON_GPU(GradientLength);

}  // namespace diptych::kernels::detail
