#pragma once

#include "core/steps/photoacoustic/image_grid.h"
#include "core/steps/photoacoustic/reconstruction.h"

// What `backproject` and `reconstruct` share: the grid, the way that sound takes, and its speed.
namespace diptych::detail {

Parameter speedParameter();
std::vector<Parameter> pathParameters();

/// Of a step with these and the `gridParameters`. It warns of what would leave the image empty.
Reconstruction imagingOf(StepContext& step, double samplesPerPixel);
double speedOf(StepContext& step, const Reconstruction& reconstruction);
/// The detectors, the field of view, and a pixel's delays.
void addOverlays(StepContext& step, const Reconstruction& reconstruction, double speedMetresPerSecond);

}  // namespace diptych::detail
