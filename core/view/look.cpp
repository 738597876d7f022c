#include "core/view/look.h"

#include <algorithm>
#include <cmath>

namespace diptych {

std::string subjectOf(const Description& description) {
  return toText(description.kind) + "/" + description.quantity + "/" + description.unit;
}

bool isColour(const Description& description) {
  return description.colourChannels() == 3 && (description.kind == Kind::picture || description.hasAlpha);
}

int shownChannel(const Description& description, int wanted) {
  if (wanted == allColours && isColour(description)) return allColours;
  return std::clamp(wanted, 0, description.channels - 1);
}

Interval automaticRange(const Description& description, const Histogram& histogram) {
  if (description.display.range) return *description.display.range;
  const bool isPhotograph = description.kind == Kind::picture || isColour(description);
  if (isPhotograph && description.encoding.type == ValueType::uint8) return {0, 255};

  Interval range = histogram.bulk.high > histogram.bulk.low ? histogram.bulk : histogram.extent;
  if (description.display.centredOnZero) {
    const double reach = std::max(std::abs(range.low), std::abs(range.high));
    range = {-reach, reach};
  }
  // One value throughout takes the middle of the map.
  const double margin = range.high > range.low ? 0 : std::max(1.0, std::abs(range.low) * 1e-3);
  return {range.low - margin, range.high + margin};
}

Colouring colouringOf(const Description& description, const Look& look, Interval automatic, int wantedChannel) {
  Colouring colouring{.colourMap = look.colourMap.empty() ? description.display.colourMap : look.colourMap,
                      .range = look.range.value_or(automatic),
                      .channel = shownChannel(description, wantedChannel)};
  const bool isGround = description.kind == Kind::elevation && description.quantity != "shade";
  if (colouring.colourMap.empty()) colouring.colourMap = isGround ? "terrain" : "gray";
  if (colouring.channel == allColours) colouring.method = Colouring::Method::colours;
  if (description.kind == Kind::labels) colouring.method = Colouring::Method::labels;
  return colouring;
}

}  // namespace diptych
