#pragma once

#include <functional>
#include <vector>

#include "core/engine/passes/tile.h"
#include "core/engine/water/parcels.h"

namespace diptych::detail {

/// The ways that water takes from a parcel's rim through it.
class ParcelWays {
 public:
  /// The codes are in host memory, and cover the rim.
  ParcelWays(const kernels::detail::Padded& box, const Tile& directions, const kernels::detail::Compass& compass);

  bool flows(int cell) const { return kernels::detail::flows(codes_[cell]); }
  int below(int cell) const { return cell + cells.stepOf(compass_, kernels::detail::wayOf(codes_[cell])); }
  bool isExit(int cell) const { return !cells.isInside(below(cell)); }
  /// How many of a cell's donors carry water from the rim.
  int fedDonors(int cell) const { return fedDonors_[cell]; }
  bool isFed(int cell) const { return fedDonors_[cell] > 0 || !cells.isInside(cell); }
  std::vector<int> donorsOf(int cell) const;

  const kernels::detail::Padded cells;
  std::vector<int> inlets;  ///< The cells of the rim that drain into the parcel.

 private:
  kernels::detail::Compass compass_;
  std::vector<std::uint8_t> codes_, fedDonors_;
};

/// How water passes between all parcels. The seams are its first nodes, and the others lie within parcels.
class SeamGraph {
 public:
  static constexpr int none = -1;

  explicit SeamGraph(const Parcels& parcels) : below(parcels.seamCount(), none), parcels_(parcels) {}

  /// Follows a parcel's inlets. Exits and junctions become nodes, and so does a cell that `matters(cell, fed donor)`.
  /// `noteNode(node, cell)` hears of each, and is false if the way ends there.
  void add(const ParcelWays& ways, const std::function<bool(int, int)>& matters,
           const std::function<bool(int, int)>& noteNode);

  /// Each before the one below it.
  std::vector<int> nodesDownhill() const;

  std::vector<int> below;

 private:
  const Parcels& parcels_;
};

}  // namespace diptych::detail
