#pragma once

#include "core/data/microscopic.h"
#include "ui/style/text.h"

namespace diptych {

/// A length in the unit that steps measure in, as a scale bar gives it: perhaps in kilometres or micrometres.
inline QString scaleBarText(const Grid& grid, double length) {
  if (grid.space == Space::ground && length >= 1000) return numberText(length / 1000) + " km";
  if (detail::isMicroscopic(grid) && length < 1) return numberText(length * detail::micronsPerMillimetre) + " µm";
  return withUnit(numberText(length), grid.lengthUnit());
}

}  // namespace diptych
