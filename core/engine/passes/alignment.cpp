#include "core/engine/passes/alignment.h"

#include <algorithm>

#include "core/data/description_key.h"
#include "core/data/height_unit.h"
#include "core/data/text.h"
#include "core/engine/passes/chain.h"
#include "core/engine/passes/reprojection.h"
#include "core/io/crs.h"
#include "core/io/formats.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

/// Cells this near each other are the same, as for `coincide`: headers often hold only floats.
constexpr double sameWithinCells = 1e-3;
/// `gdalwarp` widens its triangle only below this ratio of the new size to the old.
constexpr double shrinksBelow = 0.95;

Bounds centresOf(const Grid& grid) { return Bounds::of(Description{.grid = grid}.whole()); }
Bounds extentOf(const Grid& grid) { return centresOf(grid).grown({0.5, 0.5, 0.5}); }

bool meet(const Bounds& a, const Bounds& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!(a.low[axis] < b.high[axis] && b.low[axis] <= a.high[axis])) return false;
  }
  return true;
}

std::string sizeText(const Grid& grid) {
  return toText(grid.size[0]) + "x" + toText(grid.size[1]) + (grid.size[2] > 1 ? "x" + toText(grid.size[2]) : "");
}

std::string extentText(const Grid& grid) {
  const Bounds world = extentOf(grid).mapped(grid.indexToWorld);
  const bool flat = grid.size[2] == 1 && (grid.space == Space::ground || !hasPlace(grid));
  std::vector<std::string> axes(flat ? 2 : 3);
  for (int axis = 0; axis < std::ssize(axes); ++axis) {
    axes[axis] = std::string(1, "xyz"[axis]) + " " + toText(world.low[axis], 9) + " to " + toText(world.high[axis], 9);
  }
  return join(axes, ", ");
}

std::string cellText(const Grid& grid) {
  const Vec3 cell = grid.spacing();
  return toText(cell.x, 4) + "x" + toText(cell.y, 4) + (grid.size[2] > 1 ? "x" + toText(cell.z, 4) : "");
}

Error noOverlap(const std::string& name, const Grid& layer, const Grid& data) {
  return usageError("the layer '" + name + "' does not overlap the data that it meets.\n  layer: " + extentText(layer) +
                    "\n  data:  " + extentText(data));
}

void requireRelated(const std::string& name, const Grid& layer, const Grid& target, Warnings& warnings) {
  const std::string layerText = "the layer '" + name + "'";
  if ((layer.space == Space::ground) != (target.space == Space::ground)) {
    throw usageError(layerText + (layer.space == Space::ground ? " is a map, and the data that it meets is a scan."
                                                               : " is a scan, and the data that it meets is a map."));
  }
  if (layer.crs.wkt.empty() != target.crs.wkt.empty()) {
    warnings.add({.cause = layer.crs.wkt.empty()
                               ? layerText + " has no CRS, and is taken to be in " + target.crs.name + "."
                               : layerText + " is in " + layer.crs.name +
                                     ", and the data that it meets, which has no CRS, is taken to be in that too."});
  } else if (!isSameCrs(layer.crs, target.crs)) {
    throw usageError(
        layerText + " is in " + layer.crs.name + ", and the data that it meets is in " + target.crs.name + ".",
        {"Only a map of one slice can be reprojected."});
  }
}

/// The map in whole numbers, if that moves no cell of the target noticeably.
std::optional<Affine> onWholeCells(const Affine& map, const Grid& target) {
  Affine whole;
  for (int row = 0; row < 3; ++row) {
    whole.origin[row] = std::round(map.origin[row]);
    double error = std::abs(whole.origin[row] - map.origin[row]);
    for (int axis = 0; axis < 3; ++axis) {
      whole.axes[axis][row] = std::round(map.axes[axis][row]);
      error += std::abs(whole.axes[axis][row] - map.axes[axis][row]) * (target.size[axis] - 1);
    }
    if (!(error < sameWithinCells)) return std::nullopt;
  }
  return whole;
}

bool shrinks(const Affine& map) {
  const Vec3 span = spanInSource(map);
  return std::max({span.x, span.y, span.z}) * shrinksBelow > 1;
}

/// From the cells of one grid to positions in another. Nothing if none of them lies in it.
std::optional<Affine> mapBetween(const Grid& from, const Grid& to) {
  Affine map = to.indexToWorld.inverse() * from.indexToWorld;
  const Bounds centres = centresOf(from);
  if (!meet(centres.mapped(map), extentOf(to)) || !meet(centres, extentOf(to).mapped(map.inverse())))
    return std::nullopt;
  // A single slice is a plane, however thick its cells are said to be.
  for (int axis = 0; axis < 3; ++axis) {
    if (from.size[axis] == 1) map.axes[axis] = normalised(map.axes[axis]);
  }
  return onWholeCells(map, from).value_or(map);
}

void warnOfHeightUnits(const std::string& name, const Description& layer, const Description& target,
                       Warnings& warnings) {
  const auto areHeights = [](const Description& data) { return data.kind == Kind::elevation && data.holdsHeights(); };
  if (!areHeights(layer) || !areHeights(target)) return;
  const double factor = metresPerHeight(layer) / metresPerHeight(target);
  constexpr double bothFeet = 1e-5;
  if (std::abs(factor - 1) < bothFeet) return;
  warnings.add(
      {.cause = "the heights of the layer '" + name +
                "' are in other units than those that they meet, and are not converted.",
       .remedy = {"A formula has to multiply " + name + " by " + toText(factor, 7) + ", unless it does so already."}});
}

/// Frames and wavelengths are paired by their number, and the cells of pictures as they are shown.
void warnOfPairing(const std::string& name, const Description& layer, const Description& target, Warnings& warnings) {
  const std::vector<double>&own = layer.wavelengthsNanometres, &others = target.wavelengthsNanometres;
  if (own.size() > 1 && own.size() == others.size() && own != others) {
    warnings.add({.cause = "the layer '" + name +
                           "' has other wavelengths than those that it meets; they are paired in order."});
  }
  if (target.metadata.contains(exifOrientationKey) && !layer.metadata.contains(exifOrientationKey)) {
    warnings.add(
        {.cause = "the picture is turned upright as its EXIF orientation asks, and the layer '" + name + "' is not.",
         .remedy = {"If the layer was drawn on the picture as stored, pass --exif ignore.", Remedy::Setting::exif}});
  }
}

}  // namespace

bool hasPlace(const Grid& grid) { return grid.space != Space::pixels && grid.space != Space::sinogram; }

Error otherSize(const std::string& name, const Grid& layer, const Grid& data) {
  return usageError("the layer '" + name + "' has " + sizeText(layer) + " cells, and the data that it meets has " +
                        sizeText(data) + ".",
                    {"Data with no place in the world, such as a PNG or a .npy, must have the same size; resize one."});
}

Affine cellsToLayer(const std::string& name, const Grid& layer, const Grid& target, Warnings& warnings) {
  requireRelated(name, layer, target, warnings);
  if (const std::optional<Affine> map = mapBetween(target, layer)) return *map;
  throw noOverlap(name, layer, target);
}

Affine cellsFromLayer(const std::string& name, const Grid& layer, const Grid& source, Warnings& warnings) {
  requireRelated(name, layer, source, warnings);
  if (const std::optional<Affine> map = mapBetween(layer, source)) return *map;
  throw noOverlap(name, layer, source);
}

bool copiesCells(const Affine& map, const Grid& from) { return !shrinks(map) && onWholeCells(map, from); }

PassPtr alignedThroughCrs(const std::string& name, const PassPtr& layer, const Description& target,
                          Interpolation interpolation, Warnings& warnings) {
  warnOfHeightUnits(name, layer->description, target, warnings);
  return projectedOnto(name, layer, target.grid, interpolation, warnings);
}

PassPtr aligned(const std::string& name, const PassPtr& layer, const Description& target, const Affine& toLayer,
                Interpolation interpolation, Warnings& warnings) {
  const Description& own = layer->description;
  warnOfHeightUnits(name, own, target, warnings);
  warnOfPairing(name, own, target, warnings);
  if (toLayer == Affine{} && own.grid.size == target.grid.size) return layer;

  const Key key = layer->key.with("aligned", keyOf(toLayer), keyOf(target.grid), interpolation);
  Description output = own;
  output.grid = target.grid;
  const bool isExact = copiesCells(toLayer, target.grid);
  if (isExact && !leavesSource(toLayer, own.grid, target.grid)) {
    // Stored numbers are copied as they are, so that even those that a float cannot hold stay exact.
    Fusion fusion{.produces = kernels::WarpOutput::nearestLabels};
    fusion.map.prepend(toLayer);
    output.encoding = layer->encoding;
    Pass copied = *fusedPass(key, layer, output, std::move(fusion));
    copied.description.encoding = own.encoding;
    return std::make_shared<Pass>(std::move(copied));
  }

  if (!isExact) {
    const std::string cells = cellText(own.grid), others = cellText(target.grid);
    warnings.add({.cause = "the layer '" + name + "' is resampled, since its cells " +
                           (cells == others ? "are shifted or turned against those that it meets."
                                            : "measure " + cells + " and those that it meets " + others + ".")});
  }
  const bool picks =
      isExact || own.kind == Kind::labels || own.display.cyclic || interpolation == Interpolation::nearest;
  return regridded(key, layer, output,
                   {toLayer, picks ? Interpolation::nearest : interpolation,
                    shrinks(toLayer) && !picks ? Smoothing::triangle : Smoothing::none});
}

}  // namespace diptych::detail
