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

namespace detail {

/// Where the tissue lies, as an array sees it.
struct Outlook {
  enum class Shape {
    flat,         ///< A line or a matrix.
    convex,       ///< It looks away from its centre.
    concave,      ///< An arc or a bowl of up to about half a turn.
    surrounding,  ///< More than that.
  };
  Shape shape = Shape::flat;
  Vec3 centre;   ///< Of its curvature.
  Vec3 apex;     ///< Its middle.
  Vec3 forward;  ///< From there into the tissue.
};

Outlook outlookOf(const Acquisition& acquisition);

/// The axis across the plane that an array lies and looks in, if there is such a plane.
std::optional<int> axisAcross(const Acquisition& acquisition);

}  // namespace detail
}  // namespace diptych
