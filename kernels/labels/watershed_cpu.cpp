#include <algorithm>
#include <mutex>
#include <numeric>
#include <queue>
#include <span>
#include <tuple>

#include "kernels/labels/watershed.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych::kernels::detail {
namespace {

/// A cell that none of its neighbours in the blob exceeds.
struct Summit {
  Label blob;
  float depth;  ///< Minus its distance, so that the highest sort first.
  std::int64_t cell;
  bool operator<(const Summit& other) const {
    return std::tie(blob, depth, cell) < std::tie(other.blob, other.depth, other.cell);
  }
};

class Splitter : Watershed {
 public:
  explicit Splitter(const Watershed& watershed)
      : Watershed(watershed), grid_{{}, size}, pitch_{1, size[0], std::int64_t{size[0]} * size[1]} {}

  void run() {
    std::fill_n(parts, grid_.cells(), 0);
    findSummits();
    joined_.resize(summits_.size() + 1);
    std::iota(joined_.begin(), joined_.end(), 0);
    std::vector<std::size_t> firsts;
    for (std::size_t i = 0; i <= summits_.size(); ++i) {
      if (i == 0 || i == summits_.size() || summits_[i].blob != summits_[i - 1].blob) firsts.push_back(i);
    }
    // A blob reads and writes only its own parts.
    parallelFor(std::ssize(firsts) - 1, 1, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t blob = first; blob < last; ++blob) flood(choosePeaks(firsts[blob], firsts[blob + 1]));
    });
    renumber();
  }

 private:
  bool isBlob(Label label) const { return label != 0 && label != nodata; }

  Int3 placeOf(std::int64_t cell) const {
    return {static_cast<int>(cell % size[0]), static_cast<int>(cell / size[0] % size[1]),
            static_cast<int>(cell / pitch_[2])};
  }

  double squaredDistance(const Int3& a, const Int3& b) const {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) sum += std::pow((a[axis] - b[axis]) * cellLengths[axis], 2);
    return sum;
  }

  template <class Test>
  bool anyAround(const Int3& at, const Int3& reach, const Test& test) const {
    for (int z = grid_.hold(2, at[2] - reach[2]); z <= grid_.hold(2, at[2] + reach[2]); ++z) {
      for (int y = grid_.hold(1, at[1] - reach[1]); y <= grid_.hold(1, at[1] + reach[1]); ++y) {
        for (int x = grid_.hold(0, at[0] - reach[0]); x <= grid_.hold(0, at[0] + reach[0]); ++x) {
          if (test(z * pitch_[2] + y * pitch_[1] + x, Int3{x, y, z})) return true;
        }
      }
    }
    return false;
  }

  void findSummits() {
    std::mutex mutex;
    forEachRow(grid_, 4, [&](int y, int z) {
      for (int x = 0; x < size[0]; ++x) {
        const std::int64_t cell = z * pitch_[2] + y * pitch_[1] + x;
        const auto isHigher = [&](std::int64_t other, const Int3&) {
          return distances[other] > distances[cell] && blobs[other] == blobs[cell];
        };
        if (!isBlob(blobs[cell]) || !std::isfinite(distances[cell]) || anyAround({x, y, z}, {1, 1, 1}, isHigher))
          continue;
        const std::scoped_lock lock(mutex);
        summits_.push_back({blobs[cell], -distances[cell], cell});
      }
    });
    std::sort(summits_.begin(), summits_.end());
  }

  /// Of one blob's summits. Each starts a part, numbered by its place among all summits.
  std::vector<std::int64_t> choosePeaks(std::size_t first, std::size_t last) const {
    constexpr double rounding = 1e-6;
    const double within = apart * apart * (1 + rounding), nearerThan = apart * apart * (1 - rounding);
    Int3 reach{};
    for (int axis = 0; axis < 3; ++axis) reach[axis] = std::min(std::sqrt(within) / cellLengths[axis], 1. * size[axis]);
    std::vector<std::int64_t> peaks;
    for (std::size_t i = first; i < last; ++i) {
      checkpoint();
      const Summit& summit = summits_[i];
      const Int3 at = placeOf(summit.cell);
      const auto outranks = [&](std::int64_t other, const Int3& place) {
        if (blobs[other] != summit.blob) return false;
        if (distances[other] > -summit.depth) return squaredDistance(at, place) <= within;
        return parts[other] != 0 && squaredDistance(at, place) < nearerThan;
      };
      if (!peaks.empty() && (outranks(peaks.back(), placeOf(peaks.back())) || anyAround(at, reach, outranks))) continue;
      parts[summit.cell] = static_cast<Label>(i + 1);
      peaks.push_back(summit.cell);
    }
    std::ranges::sort(peaks);
    return peaks;
  }

  Label rootOf(Label part) {
    while (joined_[part] != part) part = joined_[part] = joined_[joined_[part]];
    return part;
  }

  /// A slanted ridge ripples by up to a cell, so such a dip between two peaks is no neck.
  void joinUnlessNecked(Label first, Label second, float saddle) {
    constexpr double rippleCells = 1.001;
    const auto [higher, lower] = std::minmax({rootOf(first), rootOf(second)});
    if (-summits_[lower - 1].depth - saddle < rippleCells * std::min(cellLengths[0], cellLengths[1]))
      joined_[lower] = higher;
  }

  /// A blob with one peak is left to `renumber`.
  void flood(std::span<const std::int64_t> peaks) {
    if (peaks.size() == 1) {
      parts[peaks.front()] = 0;
      return;
    }
    constexpr std::int64_t cellsPerCheckpoint = 1 << 16;
    using Entry = std::tuple<float, std::int64_t, std::int64_t>;  // The depth, the age and the cell.
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
    std::int64_t age = 0;
    for (const std::int64_t peak : peaks) front.emplace(-distances[peak], age++, peak);
    while (!front.empty()) {
      const auto [depth, born, cell] = front.top();
      front.pop();
      if (born % cellsPerCheckpoint == 0) checkpoint();
      const Int3 at = placeOf(cell);
      for (const auto& [axis, step] : {std::pair{2, -1}, {1, -1}, {0, -1}, {0, 1}, {1, 1}, {2, 1}}) {
        const std::int64_t next = cell + step * pitch_[axis];
        if (at[axis] + step < 0 || at[axis] + step >= size[axis] || blobs[next] != blobs[cell]) continue;
        if (parts[next] != 0) {
          if (parts[next] != parts[cell]) joinUnlessNecked(parts[cell], parts[next], std::min(-depth, distances[next]));
          continue;
        }
        parts[next] = parts[cell];
        front.emplace(std::max(depth, -distances[next]), age++, next);
      }
    }
  }

  void renumber() {
    std::vector<Label> numbers;
    Label count = 0;
    for (std::int64_t cell = 0; cell < grid_.cells(); ++cell) {
      if (!isBlob(blobs[cell])) {
        parts[cell] = blobs[cell];
        continue;
      }
      const std::size_t part = parts[cell] != 0 ? rootOf(parts[cell]) : summits_.size() + blobs[cell];
      if (part >= numbers.size()) numbers.resize(part + 1);
      if (numbers[part] == 0) numbers[part] = ++count;
      parts[cell] = numbers[part];
    }
  }

  Box grid_;
  std::array<std::int64_t, 3> pitch_;
  std::vector<Summit> summits_;
  std::vector<Label> joined_;  ///< For each part, a higher one that it belongs to, or itself.
};

}  // namespace

void splitBlobs(const Watershed& watershed) { Splitter(watershed).run(); }

}  // namespace diptych::kernels::detail
