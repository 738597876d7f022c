#pragma once

#include <string>
#include <vector>

#include "core/run/statistics.h"
#include "core/workspace/workspace.h"

// Exact numbers from the marks drawn on a result. Every failure throws `Error`.
namespace diptych {

struct RegionRow {
  std::string region;
  std::int64_t frame = 0, wavelength = 0;
  int channel = 0;
  Statistics statistics;
  /// The sum of each value times its cell's area, or volume in 3D, with lengths in `Grid::lengthUnit`.
  double integral = 0;
  /// Of a ratio such as sO2: the sum of its numerators over the sum of its divisors.
  std::optional<double> ratioOfSums;
};

struct RegionTable {
  Description data;             ///< Of what was measured.
  std::vector<RegionRow> rows;  ///< By region, then frame, wavelength and channel.
  std::string layer;            ///< That was measured in place of the result, if any.
};

/// Statistics of a recipe's result over the cells whose centres a region holds, in the slice that it lies in. Lines
/// are passed over. With no region at all there is one, "all", of every cell. A `layer` takes the result's place.
RegionTable measureRegions(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::vector<Mark>& marks,
                           const Job& job = {}, const std::string& layer = {});

/// The cells along a line, at about one sample for each.
struct Profile {
  BySide<Description> data;
  std::vector<double> distances;  ///< From the line's start, in the result's `Grid::lengthUnit`.
  std::vector<Vec3> positions;
  /// [channel][sample], with NaN off the grid. Before has none if it is in another space.
  BySide<std::vector<std::vector<double>>> values;
  BySide<std::string> layers;  ///< That were measured in place of the input and the result, if any.
};

Profile measureProfile(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Mark& line, std::int64_t frame,
                       std::int64_t wavelength, const Job& job = {}, const BySide<std::string>& layers = {});

/// True if a region holds a position, seen square to the region's plane.
bool holds(const Mark& region, Vec3 world);

/// A mark's edge as a polyline; a region's ends where it began.
std::vector<Vec3> outlineOf(const Mark& mark);

}  // namespace diptych
