#include "core/steps/layers/colour_key.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "core/data/logarithmic.h"

namespace diptych::detail {
namespace {

constexpr const char* metadataName = "colour keys";

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColourKey::Stop, value, colour)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColourKey::Swatch, name, colour)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColourKey, quantity, unit, ramp, logarithmic, swatches)

ColourKey keyOfTable(const Description& values, const ColourTable& table, Interval range) {
  const bool areHeights = values.kind == Kind::elevation && values.holdsHeights();
  ColourKey key{areHeights ? heightQuantity : values.quantity, values.unit, {}, isLogarithmic(values, range)};
  for (std::size_t level = 0; level < table.size(); ++level) {
    const double share = level / (table.size() - 1.0);
    key.ramp.push_back({key.logarithmic ? range.low * std::pow(range.high / range.low, share)
                                        : std::lerp(range.low, range.high, share),
                        table[level]});
  }
  if (range.high < range.low) std::ranges::reverse(key.ramp);
  return key;
}

void noteColourKeys(Description& picture, const std::vector<ColourKey>& keys) {
  std::vector<ColourKey> sound = keys;
  // A sketch has placeholders for what it would measure.
  std::erase_if(sound, [](const ColourKey& key) {
    return key.ramp.empty()
               ? key.swatches.empty()
               : !std::ranges::all_of(key.ramp, [](const ColourKey::Stop& stop) { return std::isfinite(stop.value); });
  });
  picture.metadata.erase(metadataName);
  if (sound.empty()) return;
  picture.metadata[metadataName] = nlohmann::json(sound).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<ColourKey> notedColourKeys(const Description& picture) {
  const auto noted = picture.metadata.find(metadataName);
  if (noted == picture.metadata.end()) return {};
  return nlohmann::json::parse(noted->second).get<std::vector<ColourKey>>();
}

}  // namespace diptych::detail
