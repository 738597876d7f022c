#pragma once

#include <vector>

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

// Terrain products of the horizon that each cell sees along some rays.
namespace diptych::kernels {

enum class HorizonProduct {
  skyView,   ///< The mean of 1 - sin(max(angle, 0)).
  openness,  ///< 90 degrees minus the mean angle.
  sunlit,    ///< 1 if no ray rises more steeply than the sun.
};

struct RaySample {
  int x, y;  ///< From the cell.
  bool endsRay;
};

struct Horizon {
  HorizonProduct product = HorizonProduct::skyView;
  std::vector<RaySample> samples;  ///< Ray after ray.
  /// Turns each sample's rise into a tangent: one for each, or that many for each row of the output.
  std::vector<float> inverseDistances;
  float sunTangent = 0;
};

/// `heights` is plain floats, with NaN for what is missing, and holds every sample of every cell of the output.
void findHorizons(Stream& stream, const View& heights, const View& output, const Horizon& horizon);

}  // namespace diptych::kernels
