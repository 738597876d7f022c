#pragma once

#include <optional>

#include "core/data/acquisition.h"

// What the arrangement of an array's detectors implies.
namespace diptych {

struct DetectorLine {
  Vec3 point, direction;
};

/// The line that all detectors lie on, if there is one.
std::optional<DetectorLine> lineOf(const Acquisition& acquisition);

/// The file's, or else what the array sees well. It has no extent along an axis that the array cannot resolve.
FieldOfView usualFieldOfView(const Acquisition& acquisition, double traceSeconds);

}  // namespace diptych
