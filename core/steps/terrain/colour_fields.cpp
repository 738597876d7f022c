#include "core/steps/terrain/colour_fields.h"

#include <algorithm>
#include <map>

#include "core/data/text.h"
#include "core/steps/arguments.h"

namespace diptych::detail {
namespace {

using kernels::Rgba;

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

/// A name may have several words, unless only blanks separate the names.
Fields namesIn(std::string_view heading) {
  const std::size_t separator = heading.find_first_of(",;\t");
  if (separator == std::string_view::npos) return colourFieldsOf(heading);
  Fields names;
  for (const std::string& cell : split(heading, std::string(1, heading[separator]))) {
    if (const Fields words = colourFieldsOf(cell); !words.empty()) names.push_back(words.front());
  }
  return names;
}

}  // namespace

Fields colourFieldsOf(std::string_view text) {
  std::string line = lowercase(trimmed(join(split(text.substr(0, text.find('#')), "\u2212"), "-")));
  if (hasDecimalCommas(line)) std::ranges::replace(line, ',', '.');
  std::ranges::replace_if(line, [](char c) { return c == ',' || c == '\t' || c == ':' || c == ';' || c == '"'; }, ' ');
  Fields fields = split(line, " ");
  std::erase(fields, "");
  return fields;
}

std::optional<Rgba> colourOf(std::span<const std::string> fields) {
  if (fields.size() == 1) return namedColour(fields[0]);
  if (fields.size() < 3) return std::nullopt;
  Rgba colour{0, 0, 0, 255};
  for (std::size_t c = 0; c < 4 && c < fields.size(); ++c) {
    const std::optional<double> level = toNumber(fields[c]);
    if (!level || !(*level >= 0 && *level <= 255)) return std::nullopt;
    colour[c] = static_cast<float>(*level);
  }
  return colour;
}

std::string spreadsheetErrorIn(std::string_view line) {
  const std::string_view rest = line.substr(std::min(line.find('#'), line.size()));
  for (const char* error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (rest.starts_with(error)) return error;
  }
  return {};
}

bool ColourHeading::read(std::string_view line) {
  const Fields names = namesIn(line);
  const auto columnOf = [&](const Fields& spellings) {
    return static_cast<std::size_t>(std::ranges::find_first_of(names, spellings) - names.begin());
  };
  std::vector<std::size_t> order{columnOf({"red", "r"}), columnOf({"green", "g"}), columnOf({"blue", "b"})};
  if (std::ranges::count(order, names.size()) > 0) return false;
  if (const std::size_t alpha = columnOf({"alpha", "a", "opacity"}); alpha < names.size()) order.push_back(alpha);
  std::size_t height = columnOf({"height", "elevation", "value", "z"});
  if (height == names.size()) {
    for (height = 0; std::ranges::count(order, height) > 0;) ++height;
  }
  if (height == names.size()) return false;
  order.insert(order.begin(), height);
  order_ = order;
  columns_ = names.size();
  return true;
}

Fields ColourHeading::inUsualOrder(const Fields& row) const {
  // Such a row has a colour's name, or its heading has names of several words.
  if (order_.empty() || (row.size() != columns_ && order_[0] == 0 && std::ranges::is_sorted(order_))) return row;
  Fields ordered;
  for (const std::size_t column : order_) ordered.push_back(column < row.size() ? row[column] : "");
  return ordered;
}

}  // namespace diptych::detail
