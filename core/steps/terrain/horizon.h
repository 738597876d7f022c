#pragma once

#include "core/steps/terrain/terrain.h"
#include "kernels/terrain/horizon.h"

namespace diptych {

struct HorizonSearch {
  kernels::HorizonProduct product = kernels::HorizonProduct::skyView;
  std::vector<double> azimuthsDegrees;
  int radiusCells = 1;
  bool inverted = false;  ///< Of the negated heights.
  double sunAltitudeDegrees = 0;
  int nearestCells = 1;  ///< Where each ray begins.
};

Parameter directionsParameter();

/// By the step's `radius` and `directions`.
HorizonSearch allRound(const StepContext& step, kernels::HorizonProduct product);

PassPtr horizonPass(Key key, const PassPtr& heights, const Description& output, const Ground& ground,
                    const HorizonSearch& search);

namespace detail {
/// A pass whose kernel takes some samples up to `margin` cells from each cell. Beyond the raster the heights are NaN.
PassPtr rayPass(Key key, const PassPtr& heights, const Description& output, int margin, std::size_t samples,
                ImageKernel kernel);
}  // namespace detail

}  // namespace diptych
