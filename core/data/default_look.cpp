#include "core/data/default_look.h"

#include <algorithm>
#include <cmath>

namespace diptych {

bool isColour(const Description& description) {
  return description.colourChannels() == 3 && (description.kind == Kind::picture || description.hasAlpha);
}

std::string defaultColourMap(const Description& description) {
  if (!description.display.colourMap.empty()) return description.display.colourMap;
  return description.kind == Kind::elevation && description.quantity != shadeQuantity ? "terrain" : "gray";
}

std::optional<Interval> fixedRange(const Description& description) {
  if (description.display.range) return description.display.range;
  const bool isPhotograph = description.kind == Kind::picture || isColour(description);
  if (isPhotograph && description.encoding.type == ValueType::uint8) return Interval{0, 255};
  return std::nullopt;
}

Interval rangeFor(const Description& description, Interval bulk, Interval extent) {
  Interval range = bulk.high > bulk.low && !description.display.logarithmic ? bulk : extent;
  if (description.display.centredOnZero) {
    const double reach = std::max(std::abs(range.low), std::abs(range.high));
    range = {-reach, reach};
  }
  // One value throughout takes the middle of the map.
  const double margin = range.high > range.low ? 0 : std::max(1.0, std::abs(range.low) * 1e-3);
  return {range.low - margin, range.high + margin};
}

float fullOpacity(const Description& description) {
  if (!description.hasAlpha) return 0;
  return isInteger(description.encoding.type) ? rangeOf(description.encoding.type).high : 1;
}

}  // namespace diptych
