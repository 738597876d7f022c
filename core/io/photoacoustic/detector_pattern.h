#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "core/data/geometry.h"

namespace diptych::detail {

/// An arrangement in place of a table: "line:PITCH", "ring:RADIUS[,DEGREES]" or "raster:DX,DY", in millimetres.
struct DetectorPattern {
  enum class Shape { line, ring, raster };
  Shape shape = Shape::line;
  double first = 0, second = 0;

  /// Of a line or a ring.
  std::vector<Vec3> positions(std::int64_t count) const;
};

bool namesPattern(const std::filesystem::path& detectors);
/// Nothing for the name of a file. Throws a usage error for a pattern with wrong numbers.
std::optional<DetectorPattern> patternOf(const std::filesystem::path& detectors);

}  // namespace diptych::detail
