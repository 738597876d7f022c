#include "core/steps/terrain/colour_ramp.h"

#include <algorithm>
#include <map>

#include "core/data/text.h"
#include "core/io/storage/text_file.h"
#include "core/steps/arguments.h"
#include "core/steps/terrain/colour_fields.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

using detail::Fields;
using kernels::Rgba;

constexpr std::size_t mostEntries = 65536;

std::vector<std::pair<std::string, std::string>> builtIns() {
  return {
      {"terrain",
       "0% 92 134 96\n15% 134 166 112\n35% 200 198 142\n55% 196 164 118\n75% 168 138 120\n90% 206 198 194\n100% 252 "
       "252 255"},
      {"desert", "0% 238 218 172\n30% 224 178 124\n60% 186 122 84\n85% 140 92 78\n100% 226 208 190"},
      {"glacier", "0% 58 92 120\n35% 116 152 176\n70% 194 214 226\n100% 255 255 255"},
      {"atlas",
       "-8000 16 38 86\n-2000 52 100 164\n-200 118 170 214\n-0.01 184 218 240\n0 104 150 104\n200 150 182 120\n"
       "600 218 210 148\n1500 196 156 108\n3000 158 124 108\n5000 250 250 252"},
      {"gray", "0% black\n100% white"},
  };
}

/// Sets the ramp's interpolation if the line is the one in which QGIS states it.
bool readInterpolation(const Fields& fields, ColourRamp& ramp) {
  if (fields.size() != 2 || fields[0] != "interpolation") return false;
  using enum ColourRamp::Interpolation;
  ramp.interpolation = fields[1] == "discrete" ? discrete : fields[1] == "exact" ? exact : interpolated;
  return true;
}

ColourRamp parseTable(const std::string& text) {
  ColourRamp ramp;
  detail::ColourHeading heading;
  int number = 0;
  for (const std::string_view line : linesOf(text)) {
    ++number;
    if (const std::string error = detail::spreadsheetErrorIn(line); !error.empty())
      refuse("line " + toText(number) + " has " + error + " in place of a number.");
    Fields fields = detail::colourFieldsOf(line);
    if (fields.empty() || fields[0].starts_with('/') || readInterpolation(fields, ramp)) continue;
    if (ramp.entries.empty() && heading.read(line)) continue;
    fields = heading.inUsualOrder(fields);
    const bool percent = fields[0].ends_with('%');
    const std::optional<double> value =
        toNumber(std::string_view(fields[0]).substr(0, fields[0].size() - (percent ? 1 : 0)));
    const bool isNodata = fields[0] == "nv" || (value && std::isnan(*value));
    const std::optional<Rgba> colour = detail::colourOf(std::span(fields).subspan(1));
    if (!value && !isNodata && !colour && ramp.entries.empty()) continue;  // A title.
    const bool isOpenClass = value == INFINITY && !percent && ramp.interpolation == ColourRamp::Interpolation::discrete;
    if (!colour || (!isNodata && !isOpenClass && !(value && std::isfinite(*value)))) {
      refuse("line " + toText(number) +
             " must be a height, a percentage or nv, and then a colour's name or 3 or 4 numbers from 0 to 255.");
    }
    if (isNodata) {
      ramp.missing = *colour;
    } else {
      ramp.entries.push_back({*value, percent, *colour});
    }
  }
  return ramp;
}

/// GMT's palette: each line is a slice from one height and colour to just below another.
ColourRamp parseSlices(const std::string& text) {
  const auto justBelow = [](double height) { return std::nextafter(static_cast<float>(height), -kernels::infinity); };
  ColourRamp ramp;
  std::map<std::string, Rgba> beyond;
  int number = 0;
  for (const std::string_view line : linesOf(text)) {
    ++number;
    if (line.find("COLOR_MODEL") != std::string::npos && lowercase(std::string(line)).find("rgb") == std::string::npos)
      refuse("its COLOR_MODEL must be RGB.");
    const Fields fields = detail::colourFieldsOf(join(split(line.substr(0, line.find(';')), "/"), " "));
    if (fields.empty()) continue;
    const std::size_t width = fields.size() > 1 && toNumber(fields[1]) ? 3 : 1;
    const auto colourAt = [&](std::size_t at) {
      return at + width <= fields.size() ? detail::colourOf(std::span(fields).subspan(at, width)) : std::nullopt;
    };
    const auto first = colourAt(1), last = colourAt(width + 2);
    const auto low = toNumber(fields[0]), high = last ? toNumber(fields[width + 1]) : std::nullopt;
    if (first && (fields[0] == "b" || fields[0] == "f" || fields[0] == "n")) {
      beyond[fields[0]] = *first;
      continue;
    }
    if (!first || !last || !low || !high || !std::isfinite(*high - *low))
      refuse("line " + toText(number) + " must be two heights, each with a colour's name or 3 numbers from 0 to 255.");
    if (!ramp.entries.empty() && ramp.entries.back().value == *low) ramp.entries.back().value = justBelow(*low);
    ramp.entries.insert(ramp.entries.end(), {{*low, false, *first}, {*high, false, *last}});
  }
  if (ramp.entries.empty()) return ramp;
  const auto [lowest, highest] = std::ranges::minmax(ramp.entries, {}, &ColourRamp::Entry::value);
  if (beyond.contains("b")) ramp.entries.push_back({justBelow(lowest.value), false, beyond["b"]});
  if (beyond.contains("f")) ramp.entries.push_back({highest.value, false, beyond["f"]});
  ramp.missing = beyond["n"];
  return ramp;
}

ColourRamp checked(ColourRamp ramp) {
  if (ramp.entries.empty()) refuse("it has no line of a height and a colour.");
  if (ramp.entries.size() > mostEntries) refuse("it has more than " + toText(mostEntries) + " colours.");
  return ramp;
}

}  // namespace

std::vector<std::string> builtInRamps() {
  std::vector<std::string> names;
  for (const auto& [name, text] : builtIns()) names.push_back(name);
  return names;
}

ColourRamp parseRamp(const std::string& text) {
  return checked(text.find("COLOR_MODEL") == std::string::npos ? parseTable(text) : parseSlices(text));
}

ColourRamp loadRamp(const std::string& name) {
  for (const auto& [builtIn, text] : builtIns()) {
    if (builtIn == name) return parseRamp(text);
  }
  if (std::error_code ignored; !std::filesystem::exists(name, ignored)) {
    refuse("ramp must be a colour file or one of " + join(builtInRamps(), ", ") + ", and there is no file '" + name +
           "'.");
  }
  const std::string text = readShortTextFile(name);
  try {
    return lowercase(name).ends_with(".cpt") ? checked(parseSlices(text)) : parseRamp(text);
  } catch (const Error& error) {
    throw Error(error.message().within(name), ErrorCode::usage);
  }
}

}  // namespace diptych
