#include "kernels/labels/components_math.h"
#include "kernels/labels/distance_math.h"
#include "kernels/labels/morphology_math.h"
#include "kernels/runtime/strip.cuh"

namespace diptych::kernels::detail {

DIPTYCH_INDICES_ON_GPU(SumGroups);
DIPTYCH_INDICES_ON_GPU(MarkRuns);
DIPTYCH_INDICES_ON_GPU(JoinRuns);
DIPTYCH_INDICES_ON_GPU(NumberRuns);
DIPTYCH_INDICES_ON_GPU(MeasureRows);
DIPTYCH_STRIPS_ON_GPU(MeasureSurroundings);
DIPTYCH_STRIPS_ON_GPU(PaintBlobs);

DIPTYCH_INDICES_ON_GPU(MarkSites);
DIPTYCH_INDICES_ON_GPU(LinkSites);
DIPTYCH_STRIPS_ON_GPU(DistancesInRows);
DIPTYCH_INDICES_ON_GPU(EnvelopeOfLines);

DIPTYCH_STRIPS_ON_GPU(PadLabels);
DIPTYCH_STRIPS_ON_GPU(MorphAlongAxis<Morph::dilate>);
DIPTYCH_STRIPS_ON_GPU(MorphAlongAxis<Morph::erode>);
DIPTYCH_STRIPS_ON_GPU(MorphAlongAxis<Morph::erodeAroundNodata>);

}  // namespace diptych::kernels::detail
