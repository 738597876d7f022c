#include <cmath>
#include <format>

#include "core/data/colour_map.h"
#include "core/data/text.h"
#include "core/view/as_shown.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

constexpr std::uint32_t opaque = 0xff000000U;

/// A `ColourTable` has red in its lowest byte, and people write it first.
std::uint32_t withRedAndBlueSwapped(std::uint32_t colour) {
  return (colour & 0xffU) << 16U | (colour & 0xff00U) | (colour >> 16U & 0xffU);
}

std::string rangeText(Interval range) { return diptych::toText(range.low) + ".." + diptych::toText(range.high); }

[[noreturn]] void refuse(const std::string& why) { throw usageError("--as-shown: " + why); }

Interval parseRange(const std::string& text) {
  const std::vector<std::string> ends = split(text, "..");
  const Interval range =
      ends.size() == 2 ? Interval{toNumber(ends[0]).value_or(NAN), toNumber(ends[1]).value_or(NAN)} : Interval{};
  if (!std::isfinite(range.high - range.low) || range.high == range.low)
    refuse("'" + text + "' is no range, such as 0..255.");
  return range;
}

int parseIndex(const std::string& text) {
  const double number = toNumber(text).value_or(-1);
  if (!(number >= 0 && number < 1e9) || number != std::floor(number)) refuse("'" + text + "' is no number from 0.");
  return static_cast<int>(number);
}

ChannelLook parseTint(const std::string& text) {
  constexpr std::size_t digits = 6;
  if (text == "off") return {.range = Interval{0, 1}, .shown = false};
  if (text.find_first_not_of("0123456789abcdefABCDEF") != digits || text[digits] != ':')
    refuse("'" + text + "' is no tint, such as ff00ff:0..255 or off.");
  return {opaque | withRedAndBlueSwapped(std::stoul(text.substr(0, digits), nullptr, 16)),
          parseRange(text.substr(digits + 1))};
}

}  // namespace

std::string toText(const AsShown& shown) {
  const Colouring& colouring = shown.colouring;
  std::vector<std::string> fields;
  if (colouring.method == Colouring::Method::colourMap)
    fields.push_back("map=" + findColourMap(colouring.colourMap).name);
  if (colouring.method == Colouring::Method::composite) {
    for (const ChannelLook& channel : colouring.channels) {
      fields.push_back(channel.shown ? std::format("tint={:06x}:{}", withRedAndBlueSwapped(channel.colour),
                                                   rangeText(channel.range.value_or(colouring.range)))
                                     : "tint=off");
    }
  } else {
    fields.push_back("range=" + rangeText(colouring.range));
  }
  if (colouring.channel > 0) fields.push_back("channel=" + std::to_string(colouring.channel));
  if (shown.frame > 0) fields.push_back("frame=" + std::to_string(shown.frame));
  if (shown.wavelength > 0) fields.push_back("wavelength=" + std::to_string(shown.wavelength));
  return join(fields, ",");
}

AsShown parseAsShown(const std::string& text) {
  AsShown shown;
  Colouring& colouring = shown.colouring;
  for (const std::string& field : split(text, ",")) {
    const std::string name = field.substr(0, field.find('=')), value = field.substr(field.find('=') + 1);
    if (name == "map") {
      if (findColourMap(value).name != value) refuse("there is no colour map '" + value + "'.");
      colouring.colourMap = value;
    } else if (name == "range") {
      colouring.range = parseRange(value);
    } else if (name == "tint") {
      colouring.channels.push_back(parseTint(value));
    } else if (name == "channel") {
      colouring.channel = parseIndex(value);
    } else if (name == "frame" || name == "wavelength") {
      (name == "frame" ? shown.frame : shown.wavelength) = parseIndex(value);
    } else {
      refuse("it takes map, range, tint, channel, frame and wavelength, not '" + name + "'.");
    }
  }
  const bool isComposite = !colouring.channels.empty(), isMapped = !colouring.colourMap.empty();
  if (isComposite == (colouring.range != Interval{}) || (isComposite && isMapped))
    refuse("give either a range=, perhaps with a map=, or a tint= for each channel.");
  if (isMapped) return shown;
  if (colouring.channel > 0) refuse("a channel= needs a map=.");
  colouring.method = isComposite ? Colouring::Method::composite : Colouring::Method::colours;
  colouring.channel = allColours;
  return shown;
}

}  // namespace diptych::detail
