#pragma once

#include "core/data/job.h"
#include "core/engine/passes/pass.h"
#include "core/steps/outcome.h"
#include "kernels/photoacoustic/backproject.h"

namespace diptych {

/// All that a backprojection depends on, but for the speed of sound.
struct Reconstruction {
  Key key;
  PassPtr signals;  ///< Plain floats.
  Description image;
  kernels::BackprojectParameters parameters;  ///< Its lengths are filled in for each speed.
  double delayMicroseconds = 0;
};

PassPtr backprojectionPass(const Reconstruction& reconstruction, double speedMetresPerSecond);

/// The speed that gives the sharpest image in the scan's middle frame, and the sharpness of all that were tried.
/// `read` gives a region of a pass in host memory.
Finding sharpestSpeed(const Reconstruction& reconstruction,
                      const std::function<Tile(const PassPtr&, const Region&)>& read);

}  // namespace diptych
