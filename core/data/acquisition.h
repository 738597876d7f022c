#pragma once

#include <optional>
#include <vector>

#include "core/data/geometry.h"

namespace diptych {

struct FieldOfView {
  Vec3 lowMillimetres, highMillimetres;
};

/// How photoacoustic signals were recorded. In the signals, x is the sample and y the detector.
struct Acquisition {
  double samplingHertz = 0;
  std::vector<Vec3> detectorsMillimetres;
  std::optional<double> speedMetresPerSecond;
  std::optional<FieldOfView> fieldOfView;
  std::vector<double> impulseResponse;  ///< One value per sample, or empty.
  std::vector<double> pulseEnergies;    ///< [frame][wavelength]; empty if unknown or already applied.
};

}  // namespace diptych
