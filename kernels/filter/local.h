#pragma once

#include <vector>

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

// Filters that look at the cells around each one. They leave nodata out of what they see, and leave it nodata.
namespace diptych::kernels::detail {

/// One channel of an image. `input` holds the output's box and the filter's reach around it, as far as the grid goes.
struct Channel {
  View input, output;
  int channel = 0;
  Int3 size{1, 1, 1};  ///< Of the whole grid, whose borders reflect.
};

void copyChannel(Stream& stream, const Channel& cells);

/// Over a box. Where nodata leaves an even number of values, it is the higher of the two in the middle.
void filterMedian(Stream& stream, const Channel& cells, const Int3& reach);

/// An ellipsoid of cells: those whose squared offsets, each times its axis' weight, add up to at most `limit`.
struct Ball {
  Float3 weights{1, 1, 1};
  float limit = 0;
  Int3 reach{};

  DIPTYCH_PORTABLE float cost(int axis, int offset) const {
    return weights[axis] * (static_cast<float>(offset) * static_cast<float>(offset));
  }
  /// How far the ball reaches along x in a row; negative if it misses the row.
  int halfWidth(int y, int z) const;
};

/// `sigma` is in the unit of the ball's limit before that was squared, and `range` in that of the values.
void filterBilaterally(Stream& stream, const Channel& cells, const Ball& ball, double sigma, double range);

/// The lowest or the highest value within a ball.
void filterExtreme(Stream& stream, const Channel& cells, const Ball& ball, bool highest);

struct GaussianGradient {
  std::array<double, 3> sigmaCells{}, cellLengths{1, 1, 1};
  bool skipsNodata = false;
};

/// As SciPy's `gaussian_gradient_magnitude`, with each derivative divided by its cell's length.
void filterGradientMagnitude(Stream& stream, const Channel& cells, const GaussianGradient& gradient);
/// What that gives for a slope of 1 per cell: nearly 1, unless sigma is well below a cell.
double gradientResponse(double sigmaCells);

}  // namespace diptych::kernels::detail
