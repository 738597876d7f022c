#include "core/view/look.h"

#include <algorithm>

#include "core/view/composite.h"

namespace diptych {

std::string subjectOf(const Description& description) {
  return toText(description.kind) + "/" + description.quantity + "/" + description.unit;
}

int shownChannel(const Description& description, int wanted) {
  if (wanted <= allColours && isColour(description)) return allColours;
  return std::clamp(wanted, 0, description.channels - 1);
}

Interval automaticRange(const Description& description, const Histogram& histogram) {
  return fixedRange(description).value_or(rangeFor(description, histogram.bulk, histogram.extent));
}

Colouring colouringOf(const Description& description, const Look& look, Interval automatic, int wantedChannel) {
  Colouring colouring{.colourMap = look.colourMap.empty() ? defaultColourMap(description) : look.colourMap,
                      .range = look.range.value_or(automatic),
                      .channel = shownChannel(description, wantedChannel)};
  if (colouring.channel == allColours) colouring.method = Colouring::Method::colours;
  if (description.kind == Kind::labels) colouring.method = Colouring::Method::labels;
  if (!detail::isComposite(description, wantedChannel)) return colouring;
  colouring.method = Colouring::Method::composite;
  colouring.channel = allColours;
  for (int c = 0; c < description.channels; ++c) {
    ChannelLook& channel = colouring.channels.emplace_back(detail::channelLookOf(description, look, c));
    if (!channel.range) channel.range = colouring.range;
  }
  return colouring;
}

}  // namespace diptych
