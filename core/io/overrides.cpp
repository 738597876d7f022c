#include "core/io/overrides.h"

#include <cmath>

#include "core/data/text.h"
#include "core/io/crs.h"
#include "core/io/storage/converted.h"
#include "core/io/storage/file.h"

namespace diptych {
namespace {

Error wrongOption(const Dataset& dataset, const std::string& cause, const Remedy& remedy = {}) {
  return {Message{dataset.name, cause, remedy}, ErrorCode::usage};
}

/// The top row of a plain picture or array becomes the northern one.
void placeOnGround(Grid& grid) {
  if (grid.space == Space::ground) return;
  const Vec3 spacing = grid.spacing();
  grid.indexToWorld = Affine::scaling({spacing.x, -spacing.y, 1});
  grid.indexToWorld.origin = {spacing.x / 2, (grid.size[1] - 0.5) * spacing.y, 0};
  grid.space = Space::ground;
}

void makeLabels(Dataset& dataset, std::size_t memoryBytes) {
  Description& description = dataset.description;
  if (description.channels > 1) {
    throw fileError(dataset.name,
                    "has " + std::to_string(description.channels) + " channels, and a label map has one number a cell.",
                    {"Save an RGB mask as a palette or grey picture."});
  }
  if (!isInteger(description.encoding.type) || description.encoding.isScaled())
    dataset = asWholeNumbers(dataset, memoryBytes);
  description.encoding = {.type = description.encoding.type};
  description.quantity = description.unit = "";
  description.display = {};
}

void setKind(Dataset& dataset, Kind kind) {
  Description& description = dataset.description;
  if ((kind == Kind::signals) != (description.kind == Kind::signals)) {
    throw wrongOption(dataset,
                      "holds " + toText(description.kind) + " data, which cannot be taken as " + toText(kind) + ".");
  }
  if (kind == Kind::elevation) {
    if (description.channels > 1 || description.grid.size[2] > 1) {
      throw wrongOption(dataset, "has several channels or slices, and elevation is one band.", {"Leave out --kind."});
    }
    placeOnGround(description.grid);
  }
  if (kind == Kind::volume) {
    description.hasAlpha = false;
    if (description.grid.space == Space::pixels) description.grid.space = Space::patient;
  }
  description.kind = kind;
}

void setNodata(Dataset& dataset, double nodata) {
  Encoding& encoding = dataset.description.encoding;
  const std::optional<double> stored = storedNodata(nodata, encoding.type);
  if (!stored && !std::isnan(nodata)) {
    throw wrongOption(dataset, "holds " + toText(encoding.type) + ", so --nodata cannot be " + toText(nodata) + ".");
  }
  encoding.hasNodata = stored.has_value();
  encoding.nodata = stored.value_or(0);
}

bool looksLikeDegrees(const Grid& grid) {
  const Vec3 centre = grid.indexToWorld(grid.centreIndex());
  const Vec3 spacing = grid.spacing();
  // A tenth of a unit is ten kilometres as degrees, and finer than almost any survey as metres.
  return std::abs(centre.x) <= 360 && std::abs(centre.y) <= 90 && spacing.x < 0.1 && spacing.y < 0.1 &&
         spacing.x * grid.size[0] <= 361 && spacing.y * grid.size[1] <= 181;
}

/// Survey projections keep lengths to a thousandth, but one for the whole globe, such as Web Mercator, does not.
void warnOfStretchedLengths(Dataset& dataset) {
  const Grid& grid = dataset.description.grid;
  // Asking takes milliseconds, which the usual case can do without.
  if (grid.crs.geographic || grid.crs.wkt.find("Transverse Mercator") != std::string::npos) return;
  const GlobeLocator globe(grid.crs);
  const Vec3 centre = grid.indexToWorld(grid.centreIndex());
  const auto here = globe.locate(centre), east = globe.locate(centre + Vec3{1, 0, 0});
  if (!here || !east) return;
  Grid degrees{.space = Space::ground, .crs = grid.crs};
  degrees.crs.geographic = true;
  degrees.crs.unit = 1;
  const Vec3 step{std::remainder(east->longitude - here->longitude, 360), east->latitude - here->latitude, 0};
  const double metres = length(Affine::scaling(degrees.unitLengthAt({0, here->latitude, 0}))(step));
  if (std::abs(metres / grid.crs.unit - 1) < 0.02 || std::abs(here->latitude) > 89) return;
  dataset.warnings.add({dataset.name,
                        "is projected so that one unit is " + toText(metres, 3) + " m on the ground, and is taken as " +
                            toText(grid.crs.unit, 3) + ".",
                        {"Reproject it, or give the step scale=" +
                         toText(metres / dataset.description.metresPerValue.value_or(grid.crs.unit), 3) + "."}});
}

void completeElevation(Dataset& dataset) {
  Description& description = dataset.description;
  const Crs& crs = description.grid.crs;
  if (description.quantity.empty()) description.quantity = heightQuantity;
  if (description.unit.empty() && description.quantity == heightQuantity) {
    description.unit = heightUnitName(crs.geographic ? 1 : crs.unit);
  }
  warnOfStretchedLengths(dataset);
  if (crs.wkt.empty() && looksLikeDegrees(description.grid)) {
    dataset.warnings.add({dataset.name,
                          "has no CRS, and its coordinates look like degrees; they are taken as metres.",
                          {"Pass --crs EPSG:4326, or give the step scale=111120.", Remedy::Setting::crsInDegrees}});
  }
}

}  // namespace

std::optional<double> storedNodata(double nodata, ValueType type) {
  if (std::isnan(nodata)) return std::nullopt;
  if (type == ValueType::float64 || (type == ValueType::float32 && std::isinf(nodata))) return nodata;
  const Interval range = rangeOf(type);
  // The extreme floats are often declared with too few digits.
  if (type == ValueType::float32 && std::abs(std::abs(nodata) / range.high - 1) < 1e-5) {
    return std::copysign(range.high, nodata);
  }
  if (nodata < range.low || nodata > range.high) return std::nullopt;
  if (type == ValueType::float32) return static_cast<float>(nodata);
  return nodata == std::round(nodata) ? std::optional(nodata) : std::nullopt;
}

void applyOverrides(Dataset& dataset, const OpenOptions& options) {
  Description& description = dataset.description;
  if (options.kind) setKind(dataset, *options.kind);
  if (options.kind == Kind::labels) makeLabels(dataset, options.memoryBytes);
  if (!options.crs.empty()) {
    if (description.grid.space != Space::ground) {
      throw wrongOption(dataset, "is not a map, so --crs does not apply.", {"For heights add --kind elevation."});
    }
    const Crs& crs = description.grid.crs = parseCrs(options.crs);
    const double north = description.grid.indexToWorld(description.grid.centreIndex()).y;
    if (crs.geographic && std::abs(north * crs.unit) > 90) {
      throw wrongOption(dataset, "would lie at a latitude of " + toText(north, 7) + " in that CRS.", {"Check --crs."});
    }
  }
  if (options.nodata) setNodata(dataset, *options.nodata);
  if (description.kind == Kind::elevation) completeElevation(dataset);
}

}  // namespace diptych
