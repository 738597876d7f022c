#include "core/steps/named_labels.h"

#include <algorithm>

namespace diptych::detail {

Description asIntensities(Description labels) {
  const Space space = labels.grid.space;
  labels.kind = space == Space::ground                               ? Kind::elevation
                : space == Space::pixels && labels.dimensions() == 2 ? Kind::picture
                                                                     : Kind::volume;
  labels.labelsByFile = false;
  labels.labelNames.clear();
  return labels;
}

bool takesAsIntensities(const StepType& type, const Description& input) {
  return input.kind == Kind::labels && input.labelsByFile && std::ranges::count(type.kinds, Kind::labels) == 0 &&
         std::ranges::count(type.kinds, asIntensities(input).kind) > 0;
}

}  // namespace diptych::detail
