#include "core/io/overrides.h"

#include <cmath>

#include "core/data/text.h"
#include "core/io/arrays/variables.h"
#include "core/io/crs.h"
#include "core/io/photoacoustic/bare_traces.h"
#include "core/io/storage/converted.h"
#include "core/io/storage/file.h"
#include "core/io/terrain/chosen_band.h"
#include "core/io/terrain/heights.h"
#include "core/io/terrain/mosaic.h"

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
      throw wrongOption(
          dataset, "has several channels or slices, and elevation is one band.",
          {description.channels > 1 ? "Choose one with --band, or pass --heights if colours spell the heights."
                                    : "Leave out --kind."});
    }
    placeOnGround(description.grid);
  }
  if (kind == Kind::volume) {
    description.hasAlpha = false;
    if (description.grid.space == Space::pixels) description.grid.space = Space::patient;
  }
  description.kind = kind;
  description.labelsByFile = false;
  if (kind != Kind::labels) description.labelNames.clear();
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

void completeElevation(Dataset& dataset, const OpenOptions& options) {
  Description& description = dataset.description;
  if (description.grid.space != Space::ground) {
    placeOnGround(description.grid);
    dataset.warnings.add({dataset.name,
                          "has no place, so its cells are taken as one metre wide.",
                          {"Put a world file beside it, or give the step scale= and their width.", {}, "scale"}});
  }
  detail::settleHeightUnit(description, !options.crs.empty());
  detail::warnOfDoubtfulLengths(dataset);
  // A mosaic has looked at its tiles.
  if (!options.nodata && !description.metadata.contains(detail::tilesKey)) detail::warnOfUndeclaredNodata(dataset);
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
  if (!options.variable.empty() && !description.metadata.contains(detail::variableKey))
    throw wrongOption(dataset, "is neither MATLAB nor HDF5, so --variable does not apply.");
  detail::completeTraces(dataset, options);
  detail::chooseBand(dataset, options);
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
  if (description.kind == Kind::elevation) completeElevation(dataset, options);
}

}  // namespace diptych
