#pragma once

#include "core/steps/photoacoustic/focus.h"

// The images on which a focus is judged: complex, and of whitened traces, so that the steps before hardly matter.
namespace diptych::detail {

/// A part of the slice, as it is at the speed of water. Its pixels grow with the speed, and so keep their band.
struct FocusWindow {
  Vec3 centre;
  std::array<std::int64_t, 3> size{1, 1, 1};
  double pixelMillimetres = 1;

  Grid gridAt(double speedMetresPerSecond) const;
};

/// Groups of detectors, by their numbers.
using Apertures = std::vector<std::vector<int>>;

class FocusImages {
 public:
  /// `pulse` holds one pulse's traces on the host. They are limited to the band that the window holds.
  FocusImages(const Reconstruction& reconstruction, const Tile& pulse, const Apertures& apertures,
              const FocusWindow& window);

  /// For each aperture a plane of real parts and one of imaginary parts, as wavelengths.
  PassPtr at(double speedMetresPerSecond, const FocusWindow& window) const;

 private:
  Reconstruction reconstruction_;
  std::vector<int> ends_;  ///< Of each aperture's rows.
};

}  // namespace diptych::detail
