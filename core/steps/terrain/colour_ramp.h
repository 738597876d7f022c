#pragma once

#include <string>
#include <vector>

#include "kernels/terrain/cells.h"

namespace diptych {

/// The entries of a `gdaldem` colour file, in its order.
struct ColourRamp {
  struct Entry {
    double value;
    bool percent;  ///< Of the way from the data's minimum to its maximum.
    kernels::Rgba colour;
  };
  std::vector<Entry> entries;
  kernels::Rgba missing{};
  /// As QGIS names them. An entry colours the heights up to its own if discrete, and only its own if exact.
  enum class Interpolation { interpolated, discrete, exact } interpolation = Interpolation::interpolated;
};

std::vector<std::string> builtInRamps();

/// A built-in ramp, or else a file. Throws a usage error that names the line for a wrong one.
ColourRamp loadRamp(const std::string& name);

ColourRamp parseRamp(const std::string& text);

}  // namespace diptych
