#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "core/data/description.h"
#include "core/data/statistics.h"

namespace diptych::detail {

/// Sums are taken from the first value, so that large values with a small spread lose nothing.
class Tally {
 public:
  explicit Tally(const DisplayHint& display) {
    if (display.cyclic && display.range) directions_.emplace(display.range->low, display.range->high);
  }

  void add(double value, double cellSize) {
    if (std::isnan(value)) return;
    if (directions_) directions_->add(value);
    integral_ += value * cellSize;
    minimum_ = std::min(minimum_, value);
    maximum_ = std::max(maximum_, value);
    if (count_++ == 0) first_ = value;
    sum_ += value - first_;
    squares_ += (value - first_) * (value - first_);
  }

  double integral() const { return integral_; }

  Statistics statistics() const {
    if (count_ == 0) return {0, NAN, NAN, NAN, NAN};
    if (directions_) return {count_, minimum_, maximum_, directions_->mean(), directions_->deviation()};
    const double shift = sum_ / count_;
    return {count_, minimum_, maximum_, first_ + shift, std::sqrt(std::max(squares_ / count_ - shift * shift, 0.0))};
  }

 private:
  std::int64_t count_ = 0;
  double minimum_ = INFINITY, maximum_ = -INFINITY, first_ = 0, sum_ = 0, squares_ = 0, integral_ = 0;
  std::optional<DirectionSums> directions_;
};

/// Areas, or volumes in 3D. In degrees they vary with the latitude.
std::vector<double> cellSizesByRow(const Grid& grid, const Region& region);

struct GroupKey {
  std::int64_t region = 0, frame = 0, wavelength = 0;
  int channel = 0;
  auto operator<=>(const GroupKey&) const = default;
};

struct GroupRow {
  GroupKey key;
  Statistics statistics;
  double integral = 0;
  double size = 0;  ///< Of all its cells, with or without data, as is the centroid.
  Vec3 centroid;
  std::vector<double> percentiles;  ///< Interpolated linearly between ranks. NaN for directions.
};

/// Statistics and exact percentiles of any number of groups of values, in bounded memory: the same values are added
/// again for as long as `nextRound` asks, and each round narrows down where the wanted ranks lie.
class Tallies {
 public:
  class Group;

  /// With `pools`, frames and wavelengths are taken together.
  Tallies(std::vector<double> percents, std::size_t memoryBytes, bool pools);
  Tallies(const Tallies&) = delete;
  Tallies& operator=(const Tallies&) = delete;
  ~Tallies();

  bool pools() const { return pools_; }
  Group& group(GroupKey key, const DisplayHint& display);
  /// Cells of one size, whose positions have this mean.
  void add(Group& group, std::span<const double> values, double cellSize, Vec3 middle) const;
  bool nextRound();
  std::vector<GroupRow> rows() const;

 private:
  std::vector<double> percents_;
  std::size_t memoryBytes_;
  bool pools_, isFirstRound_ = true;
  std::map<GroupKey, std::unique_ptr<Group>> groups_;
};

}  // namespace diptych::detail
