#pragma once

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

// Terrain products of each cell's 3x3 neighbourhood.
namespace diptych::kernels {

enum class TerrainFormula {
  slope,
  steepness,  ///< Rise over run.
  aspect,
  shade,
  combinedShade,
  multidirectionalShade,
  igorShade,
  rileyRuggedness,
  wilsonRuggedness,
  position,
  roughness,
  curvature,
};

/// Shades are whole numbers from 1 to 255.
constexpr bool isShade(TerrainFormula formula) {
  return formula >= TerrainFormula::shade && formula <= TerrainFormula::igorShade;
}

enum class Curvature { profile, plan, mean };

/// Turns a rise per column u and per row v into a rise per ground unit: eastward p and northward q.
struct alignas(16) GroundMetric {
  float pFromU = 1, pFromV = 0, qFromU = 0, qFromV = -1;
};

struct TerrainParameters {
  TerrainFormula formula = TerrainFormula::slope;
  int width = 1, height = 1;  ///< Of the whole raster.
  bool computeEdges = true;   ///< Otherwise a cell with any neighbour missing is nodata.
  /// Of a gradient's corner differences against its side ones: 1/2 in Horn's, and 0 in Zevenbergen and Thorne's.
  float cornerWeight = 0.5F;
  float heightScale = 1;  ///< Multiplies stored values, whose own scale and offset are ignored.
  GroundMetric metric;
  const GroundMetric* rowMetrics = nullptr;  ///< On the device, one per output row, in place of `metric`.

  float outputScale = 1;  ///< Of slope, steepness and aspect, which are otherwise in radians or a ratio.
  bool trigonometric = false;
  float flatAspect = notANumber;
  float sinAzimuth = 0, cosAzimuth = 1, sinAltitude = 1, cosAltitude = 0;
  Curvature curvature = Curvature::profile;
  /// A missing neighbour continues the slope of the others, rather than taking the centre's height.
  bool oneSided = false;
};

/// `heights` holds the output's box and one cell around it, as far as the raster goes.
void terrainNeighbourhood(Stream& stream, const View& heights, const View& output, const TerrainParameters& parameters);

}  // namespace diptych::kernels
