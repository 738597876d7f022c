#pragma once

#include <array>
#include <vector>

#include "core/data/description.h"

namespace diptych {

/// How a volume is drawn in 3D.
struct SolidLook {
  enum class Style { volume, maximum, labelSurfaces };
  /// A corner of the opacity curve. Both run from 0 to 1, `at` across the contrast's range.
  struct Opacity {
    double at = 0, opacity = 0;
    bool operator==(const Opacity&) const = default;
  };

  Style style = Style::volume;
  std::vector<Opacity> curve;  ///< Empty for the usual ramp.
  std::array<Interval, 3> clip{
      {{0, 1}, {0, 1}, {0, 1}}};  ///< What is kept along each axis of the world, as shares of the data.
  bool operator==(const SolidLook&) const = default;
};

}  // namespace diptych
