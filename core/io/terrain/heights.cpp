#include "core/io/terrain/heights.h"

#include <ogr_spatialref.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/data/height_unit.h"
#include "core/data/text.h"
#include "core/io/crs.h"
#include "core/io/terrain/gdal.h"
#include "core/io/terrain/projection.h"

namespace diptych::detail {
namespace {

bool looksLikeDegrees(const Grid& grid) {
  const Vec3 centre = grid.indexToWorld(grid.centreIndex());
  const Vec3 spacing = grid.spacing();
  // A tenth of a unit is ten kilometres as degrees, and finer than almost any survey as metres.
  return std::abs(centre.x) <= 360 && std::abs(centre.y) <= 90 && spacing.x < 0.1 && spacing.y < 0.1 &&
         spacing.x * grid.size[0] <= 361 && spacing.y * grid.size[1] <= 181;
}

/// The shortest and the longest over all directions: the singular values.
Interval unitLengthsOf(const Affine& metric) {
  const Vec3 x = metric.axes[0], y = metric.axes[1];
  const double turning = std::hypot(x.x + y.y, x.y - y.x) / 2, mirroring = std::hypot(x.x - y.y, x.y + y.x) / 2;
  return {std::abs(turning - mirroring), turning + mirroring};
}

bool keepsLengths(const Affine& metric, double metresPerUnit) {
  return detail::stretchOf(metric, metresPerUnit) < detail::harmlessStretch;
}

/// Survey projections keep lengths to a thousandth, but one for the whole globe, such as Web Mercator, does not.
void warnOfStretchedLengths(Dataset& dataset) {
  const Grid& grid = dataset.description.grid;
  // Asking takes milliseconds, which the usual case can do without.
  if (grid.crs.geographic || grid.crs.wkt.find("Transverse Mercator") != std::string::npos) return;
  const std::vector<Affine> metrics = trueMetricsOf(grid);
  if (metrics.empty() || keepsLengths(metrics.front(), grid.crs.unit)) return;
  const double metres = length(metrics.front().axes[0]);
  const std::string taken = " m on the ground, and is taken as " + toText(grid.crs.unit, 3) + ".";
  if (std::ranges::all_of(metrics, [&](const Affine& metric) { return keepsLengths(metric, metres); })) {
    const std::string scale = toText(metres / std::abs(metresPerHeight(dataset.description)), 3);
    return dataset.warnings.add(
        {dataset.name,
         "is projected so that one unit is " + toText(metres, 3) + taken,
         {"Reproject it before measuring areas or volumes; a terrain step can take scale=" + scale + ".",
          {},
          "scale"}});
  }
  Interval all = unitLengthsOf(metrics.front());
  for (const Affine& metric : metrics)
    all = {std::min(all.low, unitLengthsOf(metric).low), std::max(all.high, unitLengthsOf(metric).high)};
  dataset.warnings.add(
      {dataset.name,
       "is projected so that one unit is from " + toText(all.low, 3) + " to " + toText(all.high, 3) + taken,
       {"No one factor corrects that: the map needs another projection, such as its UTM zone."}});
}

bool isUsualNodata(double stored) {
  return stored == -9999 || stored == -99999 || stored == -32767 || stored == -32768 ||
         (stored < -1e38 && std::isfinite(stored));
}

/// All of a small raster; of a large one, its corners, the middles of its sides and its centre.
std::set<Region> regionsToLookAt(const Dataset& dataset) {
  constexpr std::int64_t mostCells = 1 << 20;
  const Region whole = dataset.description.whole();
  if (whole.cells() <= mostCells) return {whole};
  const Index block = dataset.source->block();
  if (dataset.source->access() != Access::random || Region{.end = block}.cells() > mostCells / 4) return {};
  const auto at = [&](const Region& region, int axis, int halves) {
    const std::int64_t first = (whole.size(axis) - 1) * halves / 2 / block[axis] * block[axis];
    return region.with(axis, first, std::min(first + block[axis], whole.size(axis)));
  };
  std::set<Region> regions;
  for (int i = 0; i < 9; ++i) regions.insert(at(at({}, xAxis, i % 3), yAxis, i / 3));
  return regions;
}

std::optional<double> usualNodataIn(const Dataset& dataset) {
  return withType(dataset.description.encoding.type, [&]<class T>(T) -> std::optional<double> {
    if constexpr (std::is_signed_v<T> && sizeof(T) > 1) {
      for (const Region& region : regionsToLookAt(dataset)) {
        std::vector<T> values(region.cells() * dataset.description.channels);
        dataset.source->read(region, reinterpret_cast<std::byte*>(values.data()), {});
        if (const auto found = std::ranges::find_if(values, isUsualNodata); found != values.end()) return *found;
      }
    }
    return std::nullopt;
  });
}

}  // namespace

std::optional<double> metresUpwardIn(const Crs& crs) {
  // Parsing takes milliseconds, which the usual case can do without.
  if (crs.wkt.find("VERT") == std::string::npos) return std::nullopt;
  startGdal();
  const OGRSpatialReference reference(crs.wkt.c_str());
  if (!reference.IsVertical()) return std::nullopt;
  OGRAxisOrientation direction = OAO_Up;
  reference.GetAxis(nullptr, reference.GetAxesCount() - 1, &direction);
  const char* name = nullptr;
  const double rounded = reference.GetTargetLinearUnits("VERT_CS", &name);
  const double metres = metresPerHeightUnit(name ? name : "").value_or(rounded);
  return direction == OAO_Down ? -metres : metres;
}

void settleHeightUnit(Description& description, bool crsIsTheUsers) {
  if (description.quantity.empty()) description.quantity = heightQuantity;
  if (!description.holdsHeights()) return;
  if (const std::optional<double> upward = metresUpwardIn(description.grid.crs)) {
    const double metres = crsIsTheUsers ? *upward : description.metresPerValue.value_or(*upward);
    description.metresPerValue = std::copysign(metres, *upward);
    description.unit = heightUnitName(std::abs(metres));
  } else if (description.unit.empty()) {
    description.unit = heightUnitName(std::abs(metresPerHeight(description)));
  }
}

void warnOfDoubtfulLengths(Dataset& dataset) {
  const Description& description = dataset.description;
  if (description.holdsHeights() && !description.unit.empty() && !metresPerHeightUnit(description.unit)) {
    dataset.warnings.add({dataset.name,
                          "has heights in '" + description.unit.substr(0, 40) +
                              "', which is no known length; one is taken as " +
                              toText(metresPerHeight(description), 4) + " m.",
                          {"If that is wrong, give the step z-factor=.", {}, "z-factor"}});
  }
  warnOfStretchedLengths(dataset);
  if (description.grid.crs.wkt.empty() && looksLikeDegrees(description.grid)) {
    dataset.warnings.add(
        {dataset.name,
         "has no CRS, and its coordinates look like degrees; they are taken as metres.",
         {"Pass --crs EPSG:4326, or give the step scale=111120.", Remedy::Setting::crsInDegrees, "scale"}});
  }
}

void warnOfUndeclaredNodata(Dataset& dataset) {
  if (dataset.description.encoding.hasNodata) return;
  std::optional<double> found;
  try {
    found = usualNodataIn(dataset);
  } catch (const Error&) {
    return;  // Whoever needs these cells is told.
  }
  if (!found) return;
  const std::string number = toText(*found, 8);
  dataset.warnings.add({dataset.name,
                        "declares no nodata, but has cells of " + number + ", which are taken as values.",
                        {"If they are gaps, pass --nodata " + number + "."}});
}

double stretchOf(const Affine& metric, double metresPerUnit) {
  const auto [shortest, longest] = unitLengthsOf(metric);
  return std::max(metresPerUnit / shortest - 1, 1 - metresPerUnit / longest);
}

}  // namespace diptych::detail
