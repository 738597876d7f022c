#pragma once

#include <cmath>

#include "core/data/description.h"

namespace diptych::detail {

constexpr const char* streamOrderQuantity = "stream order";

/// True for labels that are lines one cell wide, which picking cells for a smaller view would break into dots.
inline bool holdsThinLines(const Description& data) {
  return data.kind == Kind::labels && data.quantity == streamOrderQuantity && data.channels == 1 &&
         data.dimensions() == 2;
}

/// Lines hide nothing, and so are all but opaque.
inline double opacityOfLines(double chosen) { return 1 - std::pow(1 - chosen, 12); }

/// Labels that are the result stand out from their image more than a mere tint.
inline double opacityOverImage(const Description& labels, double chosen) {
  return holdsThinLines(labels) ? opacityOfLines(chosen) : std::sqrt(chosen);
}

}  // namespace diptych::detail
