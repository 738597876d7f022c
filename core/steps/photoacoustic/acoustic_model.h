#pragma once

#include "core/steps/photoacoustic/reconstruction.h"
#include "kernels/photoacoustic/projector.h"

namespace diptych::detail {

/// All that the operator of a model-based reconstruction depends on.
struct ModelSettings {
  Reconstruction reconstruction;  ///< Of one plane.
  double speedMetresPerSecond = waterMetresPerSecond;
  Interval bandHertz;
  double phaseDegrees = 0;
  /// Weights the frequencies so that few iterations suffice. Otherwise misfits are in the traces' own unit.
  bool isFlattened = true;

  /// It does not depend on the traces' values.
  Key key() const;
  /// What the grid can hold.
  double highestHertz() const;
};

/// For one frame, since an array may move.
kernels::detail::AcousticModel modelOf(const ModelSettings& settings, std::int64_t frame);

}  // namespace diptych::detail
