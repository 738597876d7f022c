#include "core/steps/terrain/colour_ramp.h"

#include <algorithm>
#include <map>

#include "core/data/text.h"
#include "core/io/storage/text_file.h"
#include "core/steps/arguments.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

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

/// The names that gdaldem knows, with its values.
std::optional<Rgba> namedColour(const std::string& name) {
  const std::map<std::string, std::array<float, 3>> colours{
      {"white", {255, 255, 255}}, {"black", {0, 0, 0}},      {"red", {255, 0, 0}},       {"green", {0, 255, 0}},
      {"blue", {0, 0, 255}},      {"yellow", {255, 255, 0}}, {"magenta", {255, 0, 255}}, {"cyan", {0, 255, 255}},
      {"aqua", {0, 191, 191}},    {"grey", {191, 191, 191}}, {"gray", {191, 191, 191}},  {"orange", {255, 127, 0}},
      {"brown", {191, 127, 63}},  {"purple", {127, 0, 255}}, {"violet", {127, 0, 255}},  {"indigo", {0, 127, 255}}};
  const auto found = colours.find(name);
  if (found == colours.end()) return std::nullopt;
  return Rgba{found->second[0], found->second[1], found->second[2], 255};
}

/// Spreadsheets that write decimal commas put semicolons between fields, or tabs as in "0,5<tab>255".
bool hasDecimalCommas(const std::string& line) {
  if (line.find(';') != std::string::npos) return true;
  const std::string first = line.substr(0, line.find_first_of(" \t"));
  const std::vector<std::string> parts = split(first, ",");
  if (first == line || parts.size() != 2 || !toNumber(parts[0]) || parts[1].empty()) return false;
  if (parts[1].size() == 3 && toNumber(parts[1]) && toNumber(parts[0]) != 0) {
    refuse("the comma in " + first + " may mark decimals or thousands; write a point, or nothing.");
  }
  return true;
}

std::vector<std::string> fieldsOf(std::string_view text) {
  std::string line = lowercase(trimmed(join(split(text.substr(0, text.find('#')), "\u2212"), "-")));
  if (hasDecimalCommas(line)) std::ranges::replace(line, ',', '.');
  std::ranges::replace_if(line, [](char c) { return c == ',' || c == '\t' || c == ':' || c == ';' || c == '"'; }, ' ');
  std::vector<std::string> fields = split(line, " ");
  std::erase(fields, "");
  return fields;
}

/// From the fields after the first. A label may follow the alpha, as QGIS writes it.
std::optional<Rgba> colourOf(const std::vector<std::string>& fields) {
  if (fields.size() == 2) return namedColour(fields[1]);
  if (fields.size() < 4) return std::nullopt;
  Rgba colour{0, 0, 0, 255};
  for (std::size_t c = 0; c < 4 && c + 1 < fields.size(); ++c) {
    const std::optional<double> level = toNumber(fields[c + 1]);
    if (!level || !(*level >= 0 && *level <= 255)) return std::nullopt;
    colour[c] = *level;
  }
  return colour;
}

}  // namespace

std::vector<std::string> builtInRamps() {
  std::vector<std::string> names;
  for (const auto& [name, text] : builtIns()) names.push_back(name);
  return names;
}

ColourRamp parseRamp(const std::string& text) {
  ColourRamp ramp;
  int number = 0;
  for (const std::string_view line : linesOf(text)) {
    ++number;
    std::vector<std::string> fields = fieldsOf(line);
    if (fields.empty() || fields[0].starts_with('/')) continue;
    const bool percent = fields[0].ends_with('%');
    const std::optional<double> value =
        toNumber(std::string_view(fields[0]).substr(0, fields[0].size() - (percent ? 1 : 0)));
    const bool isNodata = fields[0] == "nv" || (value && std::isnan(*value));
    const std::optional<Rgba> colour = colourOf(fields);
    if (!value && !isNodata && !colour && ramp.entries.empty()) continue;  // A title or a heading.
    if (!colour || (!isNodata && !(value && std::isfinite(*value)))) {
      refuse("line " + toText(number) +
             " must be a height, a percentage or nv, and then a colour's name or 3 or 4 numbers from 0 to 255.");
    }
    if (isNodata) {
      ramp.missing = *colour;
    } else {
      ramp.entries.push_back({*value, percent, *colour});
    }
  }
  if (ramp.entries.empty()) refuse("it has no line of a height and a colour.");
  if (ramp.entries.size() > mostEntries) refuse("it has more than " + toText(mostEntries) + " colours.");
  return ramp;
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
    return parseRamp(text);
  } catch (const Error& error) {
    throw Error(error.message().within(name), ErrorCode::usage);
  }
}

}  // namespace diptych
