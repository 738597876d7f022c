#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/data/colour_map.h"
#include "core/data/description.h"

namespace diptych::detail {

/// What some colours mean: values along a ramp, or named classes. Colours are as in a `ColourTable`.
struct ColourKey {
  struct Stop {
    double value = 0;
    std::uint32_t colour = 0;
    bool operator==(const Stop&) const = default;
  };
  struct Swatch {
    std::string name;
    std::uint32_t colour = 0;
    bool operator==(const Swatch&) const = default;
  };

  std::string quantity, unit;
  std::vector<Stop> ramp;  ///< By rising values.
  bool logarithmic = false;
  std::vector<Swatch> swatches;
  bool operator==(const ColourKey&) const = default;

  template <class Change>
  void recolour(const Change& change) {
    for (Stop& stop : ramp) stop.colour = change(stop.colour);
    for (Swatch& swatch : swatches) swatch.colour = change(swatch.colour);
  }
};

/// Of values that take a table's colours from `range.low` to `range.high`, which may be the lower of the two.
ColourKey keyOfTable(const Description& values, const ColourTable& table, Interval range);

/// A step that paints values notes its keys with the picture. They stay there through later steps, even those that
/// change the colours; `keysOf` in `core/view` knows when they still hold.
void noteColourKeys(Description& picture, const std::vector<ColourKey>& keys);
std::vector<ColourKey> notedColourKeys(const Description& picture);

}  // namespace diptych::detail
