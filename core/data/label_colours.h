#pragma once

#include "core/data/colour_map.h"
#include "core/data/description.h"

namespace diptych::detail {

inline std::array<std::uint8_t, 3> bytesOfColour(std::uint32_t pixel) {
  return {static_cast<std::uint8_t>(pixel), static_cast<std::uint8_t>(pixel >> 8),
          static_cast<std::uint8_t>(pixel >> 16)};
}

/// `labelColours`, with those that the first labels have of their own.
inline ColourTable labelColoursOf(const Description& labels) {
  ColourTable table = labelColours();
  for (const auto& [label, name] : labels.labelNames) {
    if (!name.colour || label < 1 || label > std::ssize(table)) continue;
    const auto [red, green, blue] = *name.colour;
    table[label - 1] = 0xff000000U | blue << 16 | green << 8 | red;
  }
  return table;
}

}  // namespace diptych::detail
