#include "core/io/terrain/band_metadata.h"

#include <cpl_string.h>

#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "core/io/crs.h"
#include "core/io/terrain/gdal.h"

namespace diptych::detail {
namespace {

// Items such as LABEL_3=forest and LABEL_COLOUR_3=0 128 0. GDAL's category names would need a side-car file, and an
// entry for every number up to the largest.
constexpr std::string_view labelKey = "LABEL_", labelColourKey = "LABEL_COLOUR_";

std::string itemOf(GDALRasterBandH band, const std::string& key) {
  const char* text = GDALGetMetadataItem(band, key.c_str(), nullptr);
  return text ? text : "";
}

void readUnit(GDALRasterBandH band, Description& description) {
  description.unit = GDALGetRasterUnitType(band);
  description.metresPerValue = metresPerHeightUnit(description.unit);
  if (description.metresPerValue) description.unit = heightUnitName(*description.metresPerValue);
}

void readMeaning(GDALRasterBandH band, Description& description) {
  readUnit(band, description);
  description.quantity = itemOf(band, "QUANTITY");
  DisplayHint& display = description.display;
  display.colourMap = itemOf(band, "COLOUR_MAP");
  display.centredOnZero = !itemOf(band, "CENTRED_ON_ZERO").empty();
  display.logarithmic = !itemOf(band, "LOGARITHMIC").empty();
  const double period = toNumber(itemOf(band, "PERIOD")).value_or(0);
  display.cyclic = !description.quantity.empty() && period > 0 && std::isfinite(period);
  if (display.cyclic) display.range = Interval{0, period};
}

/// So that a change is still shown about 0, and a direction is still never averaged.
void writeDisplay(const DisplayHint& display, GDALRasterBandH band) {
  if (!display.colourMap.empty()) GDALSetMetadataItem(band, "COLOUR_MAP", display.colourMap.c_str(), nullptr);
  if (display.centredOnZero) GDALSetMetadataItem(band, "CENTRED_ON_ZERO", "YES", nullptr);
  if (display.logarithmic) GDALSetMetadataItem(band, "LOGARITHMIC", "YES", nullptr);
  if (display.cyclic && display.range && display.range->low == 0) {
    GDALSetMetadataItem(band, "PERIOD", toText(display.range->high).c_str(), nullptr);
  }
}

std::map<std::int64_t, LabelName> labelsIn(GDALRasterBandH band) {
  std::map<std::int64_t, LabelName> labels;
  for (CSLConstList item = GDALGetMetadata(band, nullptr); item && *item; ++item) {
    const std::string_view line = *item, name = line.substr(0, line.find('='));
    const std::string text(line.substr(std::min(name.size() + 1, line.size())));
    const bool isColour = name.starts_with(labelColourKey);
    if (!name.starts_with(labelKey)) continue;
    const std::optional<double> value = toNumber(name.substr((isColour ? labelColourKey : labelKey).size()));
    if (!value || !(std::abs(*value) < 1e15)) continue;
    LabelName& label = labels[std::llround(*value)];
    if (!isColour) {
      label.name = text;
    } else if (const std::vector<std::string> levels = split(text, " "); levels.size() == 3) {
      std::ranges::transform(levels, label.colour.emplace().begin(), [](const std::string& level) {
        return std::fmin(std::fmax(toNumber(level).value_or(0), 0), 255);
      });
    }
  }
  return labels;
}

std::map<std::int64_t, LabelName> categoriesOf(GDALRasterBandH band) {
  std::map<std::int64_t, LabelName> labels;
  CSLConstList names = GDALGetRasterCategoryNames(band);
  for (std::int64_t value = 0; names && names[value]; ++value) {
    if (*names[value]) labels[value].name = names[value];
  }
  return labels;
}

void writeLabels(const std::map<std::int64_t, LabelName>& labels, GDALRasterBandH band) {
  for (const auto& [value, label] : labels) {
    const std::string number = std::to_string(value);
    GDALSetMetadataItem(band, std::string(labelKey).append(number).c_str(), label.name.c_str(), nullptr);
    if (!label.colour) continue;
    const auto [red, green, blue] = *label.colour;
    GDALSetMetadataItem(band, std::string(labelColourKey).append(number).c_str(),
                        CPLSPrintf("%d %d %d", red, green, blue), nullptr);
  }
}

}  // namespace

void readBandMetadata(const std::vector<GDALRasterBandH>& bands, bool asLabels, Description& description) {
  std::vector<std::string> names(bands.size());
  std::ranges::transform(bands, names.begin(), GDALGetDescription);
  if (std::ranges::count(names, "") < std::ssize(names)) description.channelNames = std::move(names);
  GDALRasterBandH band = bands.front();
  if (bands.size() > 1) {
    const auto hasSameUnit = [&](GDALRasterBandH other) {
      return EQUAL(GDALGetRasterUnitType(other), GDALGetRasterUnitType(band));
    };
    if (std::ranges::all_of(bands, hasSameUnit)) readUnit(band, description);
    return;
  }
  if (GDALDataTypeIsInteger(GDALGetRasterDataType(band))) description.labelNames = labelsIn(band);
  if (!description.labelNames.empty()) {
    description.kind = Kind::labels;
    description.labelsByFile = true;
  } else if (asLabels) {
    description.labelNames = categoriesOf(band);
  }
  if (description.kind == Kind::elevation) readMeaning(band, description);
}

void writeBandMetadata(const Description& description, int channel, GDALRasterBandH band) {
  const bool heights = description.quantity == heightQuantity;
  // A slope still carries the name of the heights that it was made from.
  const bool renamed = description.kind == Kind::elevation && !description.holdsHeights();
  if (std::ssize(description.channelNames) == description.channels && !renamed)
    GDALSetDescription(band, description.channelNames[channel].c_str());
  // A unit of height that was only assumed is not written down as a fact.
  if (std::abs(description.metresPerValue.value_or(0)) == metresPerSurveyFoot && heights) {
    GDALSetRasterUnitType(band, "US survey foot");
  } else if (!description.unit.empty() && (!heights || description.metresPerValue)) {
    GDALSetRasterUnitType(band, description.unit.c_str());
  }
  if (!heights) writeDisplay(description.display, band);
  if (!description.quantity.empty() && !heights)
    GDALSetMetadataItem(band, "QUANTITY", description.quantity.c_str(), nullptr);
  if (description.kind == Kind::labels) writeLabels(description.labelNames, band);
}

}  // namespace diptych::detail
