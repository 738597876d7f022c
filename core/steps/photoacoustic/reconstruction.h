#pragma once

#include "core/data/job.h"
#include "core/engine/passes/pass.h"
#include "core/steps/outcome.h"
#include "kernels/photoacoustic/backproject.h"

namespace diptych {

namespace detail {

constexpr double waterMetresPerSecond = 1500;

inline kernels::Float3 narrow(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// A couplant in the array's millimetres.
struct Medium {
  kernels::detail::Couplant::Surface surface = kernels::detail::Couplant::Surface::none;
  double speedMetresPerSecond = waterMetresPerSecond;
  Vec3 point, normal;
  double radius = 0;

  bool exists() const { return surface != kernels::detail::Couplant::Surface::none; }
  /// In coordinates that are the same but for a shift, a scale and the order of the axes.
  kernels::detail::Couplant seenBy(const Affine& coordinates, double tissueMetresPerSecond) const;
};

}  // namespace detail

/// All that a backprojection depends on, but for the speed of sound.
struct Reconstruction {
  Key key;
  PassPtr signals;  ///< Plain floats.
  Description image;
  kernels::BackprojectParameters parameters;  ///< Its lengths are filled in for each speed.
  double delayMicroseconds = 0;
  detail::Medium couplant;
};

PassPtr backprojectionPass(const Reconstruction& reconstruction, double speedMetresPerSecond);

/// The speed that gives the best focus in the scan's middle frame, and the scores of all that were tried.
/// `read` gives a region of a pass in host memory.
Finding sharpestSpeed(const Reconstruction& reconstruction,
                      const std::function<Tile(const PassPtr&, const Region&)>& read);

namespace detail {

/// Without its views.
kernels::Backprojection inSamples(const Reconstruction& reconstruction, double speedMetresPerSecond);
/// Of the grid, the detectors and their movements, the delay and the couplant.
Key keyOfGeometry(const Reconstruction& reconstruction);

}  // namespace detail

}  // namespace diptych
