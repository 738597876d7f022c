#include "core/io/volumes/slicer_segments.h"

#include <algorithm>
#include <cmath>

#include "core/data/text.h"

namespace diptych::detail {

std::map<int, std::map<std::int64_t, LabelName>> segmentsByLayer(
    const std::function<std::string(const std::string&)>& item) {
  std::map<int, std::map<std::int64_t, LabelName>> layers;
  for (int number = 0;; ++number) {
    const auto field = [&](const char* name) { return item("Segment" + std::to_string(number) + "_" + name); };
    const auto whole = [&](const char* name, int otherwise) {
      const double value = toNumber(field(name)).value_or(otherwise);
      return std::abs(value) < 2e9 ? static_cast<int>(value) : otherwise;
    };
    if (field("Name").empty() && field("ID").empty()) return layers;
    // Before layers were shared, each segment had one of its own.
    LabelName& label = layers[whole("Layer", number)][whole("LabelValue", 1)] = {field("Name")};
    const std::vector<std::string> parts = split(field("Color"), " ");
    if (parts.size() != 3) continue;
    std::ranges::transform(parts, label.colour.emplace().begin(), [](const std::string& part) {
      return std::lround(255 * std::clamp(toNumber(part).value_or(0), 0.0, 1.0));
    });
  }
}

ItkItems segmentItems(const std::map<std::int64_t, LabelName>& names) {
  ItkItems items;
  int number = 0;
  for (const auto& [value, label] : names) {
    if (value == 0) continue;  // Slicer's background.
    const std::string prefix = "Segment" + std::to_string(number++) + "_";
    items[prefix + "ID"] = "Segment_" + std::to_string(value);
    items[prefix + "Name"] = label.name;
    items[prefix + "Layer"] = "0";
    items[prefix + "LabelValue"] = std::to_string(value);
    if (!label.colour) continue;
    const auto part = [&colour = *label.colour](int i) { return toText(colour[i] / 255.0, 6); };
    items[prefix + "Color"] = part(0) + " " + part(1) + " " + part(2);
  }
  return items;
}

}  // namespace diptych::detail
