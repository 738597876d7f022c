#pragma once

#include <vector>

#include "kernels/photoacoustic/couplant.h"
#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels {

enum class Beamformer { das, dmas, sdmas };
enum class Apodization { box, hann, hamming };

/// Lengths are in samples: the distance that sound goes in one.
struct alignas(16) Detector {
  float x, y, z;
  float lateral;  ///< Along a line array, from its `linePoint`.
};

struct BackprojectParameters {
  Float3 origin{}, step{};  ///< Of the pixels.
  float firstSampleDelay = 0;
  bool interpolates = true;  ///< Otherwise a delay is floored.
  Beamformer method = Beamformer::das;
  bool weighsCoherence = false;

  bool hasAperture = false;
  Float3 linePoint{}, lineDirection{};
  float halfWidthPerDepth = infinity;
  Apodization apodization = Apodization::box;

  detail::Couplant couplant;

  DIPTYCH_PORTABLE bool isPlainSum() const { return method == Beamformer::das && !weighsCoherence && !hasAperture; }
};

/// Plain floats, with one layer for each frame and wavelength: whole traces in, and a box of pixels out.
struct Backprojection {
  std::vector<View> signals, images;
  std::vector<Detector> detectors;
  BackprojectParameters parameters;
};

/// Each pixel sums its detectors in order, so its value does not depend on the box or on the other layers.
void backproject(Stream& stream, const Backprojection& work);

}  // namespace diptych::kernels
