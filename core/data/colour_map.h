#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace diptych {

/// Opaque pixels, from the lowest value to the highest. Their bytes are red, green, blue and opacity, from the lowest.
using ColourTable = std::array<std::uint32_t, 256>;

struct ColourMap {
  std::string name;   ///< As in a `DisplayHint` and in workspace files.
  std::string title;  ///< As shown.
  ColourTable table;
};

const std::vector<ColourMap>& colourMaps();
/// Grey for a name that is not known, so that a workspace from another version still shows something.
const ColourMap& findColourMap(std::string_view name);

/// The pixel that is a share of the way from one to another.
std::uint32_t blend(std::uint32_t from, std::uint32_t to, double share);

/// Colours for labels 1, 2, 3..., of which neighbours differ most.
const ColourTable& labelColours();

}  // namespace diptych
