#pragma once

#include "core/steps/declare.h"
#include "kernels/terrain/neighbourhood.h"

// What the terrain steps have in common.
namespace diptych {

Parameter azimuthParameter();
Parameter altitudeParameter();
Parameter gradientParameter();
Parameter edgesParameter();
Parameter zFactorParameter();
Parameter scaleParameter();

Parameter radiusParameter(std::string help, int initial);

std::string needsOneBand(const Description& input);

namespace detail {
void warnUnlessHeights(StepContext& step);
}

/// A float32 product on the input's grid, with nodata -9999.
Description terrainProduct(const Description& input, std::string quantity, std::string unit, DisplayHint display);

/// Bytes from 1 to 255, with nodata 0.
Description shadeProduct(const Description& input);

/// How heights relate to the ground, by the input and the step's `z-factor`, `scale` and `north`.
class Ground {
 public:
  /// Warns of an input that does not look like heights over metres.
  explicit Ground(StepContext& step);
  /// By the input alone. Values that are not heights are taken as they are.
  explicit Ground(const Description& input);

  /// Turns a difference of values into ground units.
  double heightScale() const { return heightScale_; }
  bool variesByRow() const { return grid_.crs.geographic && !scale_; }
  /// Maps an offset in cells to ground units east and north.
  Affine metricOfRow(double row) const;
  /// Gives a kernel the height scale and the metric for the rows of its result.
  void prepare(kernels::TerrainParameters& given, Stream& stream, const kernels::View& heights,
               const kernels::Box& result) const;

 private:
  Grid grid_;
  std::optional<double> scale_;
  double heightScale_;
  Affine toCompass_;  ///< From the world's axes to east and north.
};

void setLight(kernels::TerrainParameters& parameters, double azimuthDegrees, double altitudeDegrees);

/// A pass, without its key and input, for a formula of the 3x3 neighbourhood; without a `Ground` it is of the values
/// as they are.
Pass neighbourhoodPass(const Description& output, kernels::TerrainParameters parameters,
                       const std::optional<Ground>& ground);

/// Adds such a pass with the step's `edges`, and if it is a gradient's, its `gradient`, `z-factor` and `scale`.
void addNeighbourhood(StepContext& step, const Description& output, kernels::TerrainParameters parameters);
void addGradientProduct(StepContext& step, const Description& output, kernels::TerrainParameters parameters);

}  // namespace diptych
