#include "core/workspace/tallies.h"

#include "core/view/camera.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

struct Bin {
  std::int64_t count = 0;
  double lowest = INFINITY, highest = -INFINITY;
};

/// The values of a group between two of them, among which some ranks lie. They are kept if they are few, and else
/// binned.
struct Window {
  Bin range;
  std::int64_t below = 0;
  std::vector<std::int64_t> ranks;
  std::vector<Bin> bins;
  std::vector<double> values;

  std::size_t binOf(double value) const {
    if (value == range.lowest || value == range.highest) return value == range.lowest ? 0 : bins.size() - 1;
    const double share = (value / 2 - range.lowest / 2) / (range.highest / 2 - range.lowest / 2);
    return 1 + (share > 0 ? static_cast<std::size_t>(std::min(share, 1.) * (bins.size() - 3)) : 0);
  }

  void add(double value) {
    if (!(value >= range.lowest && value <= range.highest)) return;
    if (bins.empty()) return values.push_back(value);
    Bin& bin = bins[binOf(value)];
    bin = {bin.count + 1, std::min(bin.lowest, value), std::max(bin.highest, value)};
  }
};

double placeOf(double percent, std::int64_t count) { return percent / 100 * (count - 1); }

}  // namespace

class Tallies::Group {
 public:
  explicit Group(const DisplayHint& display) : tally(display), hasOrder(!display.cyclic) {}

  void begin(const std::vector<double>& percents) {
    const Statistics all = tally.statistics();
    if (all.count == 0 || !hasOrder) return;
    for (const double percent : percents) {
      const double place = placeOf(percent, all.count);
      for (const double rank : {std::floor(place), std::ceil(place)})
        seek(std::llround(rank), {all.count, all.minimum, all.maximum}, 0);
    }
  }

  void narrow() {
    for (Window& window : std::exchange(windows, {})) {
      std::int64_t seen = std::ssize(window.values);
      for (const Bin& bin : window.bins) seen += bin.count;
      if (seen != window.range.count) throw Error(ErrorCode::file, "an input changed while it was being measured.");
      for (const std::int64_t rank : window.ranks) {
        if (window.bins.empty()) {
          const auto nth = window.values.begin() + (rank - window.below);
          std::ranges::nth_element(window.values, nth);
          found.emplace_back(rank, *nth);
          continue;
        }
        std::int64_t below = window.below;
        auto bin = window.bins.begin();
        for (; below + bin->count <= rank; ++bin) below += bin->count;
        seek(rank, *bin, below);
      }
    }
  }

  double percentile(double percent) const {
    if (found.empty()) return NAN;
    const double place = placeOf(percent, tally.statistics().count);
    const auto valueAt = [&](double rank) {
      return std::ranges::find(found, std::llround(rank), &std::pair<std::int64_t, double>::first)->second;
    };
    const double lower = valueAt(std::floor(place)), upper = valueAt(std::ceil(place));
    return lower == upper ? lower : std::lerp(lower, upper, place - std::floor(place));
  }

  Tally tally;
  bool hasOrder;
  double size = 0;
  Vec3 moment;  ///< About the first position, so that map coordinates lose nothing.
  std::optional<Vec3> first;
  std::vector<Window> windows;
  std::vector<std::pair<std::int64_t, double>> found;

 private:
  void seek(std::int64_t rank, const Bin& range, std::int64_t below) {
    if (range.lowest == range.highest) {
      found.emplace_back(rank, range.lowest);
      return;
    }
    const auto same = std::ranges::find(windows, below, &Window::below);
    (same != windows.end() ? *same : windows.emplace_back(range, below)).ranks.push_back(rank);
  }
};

std::vector<double> cellSizesByRow(const Grid& grid, const Region& region) {
  std::vector<double> sizes;
  const int flat = flatAxis(grid);
  for (std::int64_t row = region.begin[yAxis]; row < region.end[yAxis]; ++row) {
    const Affine cell = grid.metricAt({grid.centreIndex().x, static_cast<double>(row), 0});
    sizes.push_back(isVolume(grid) ? std::abs(cell.determinant())
                                   : length(cross(cell.axes[(flat + 1) % 3], cell.axes[(flat + 2) % 3])));
  }
  return sizes;
}

Tallies::Tallies(std::vector<double> percents, std::size_t memoryBytes, bool pools)
    : percents_(std::move(percents)), memoryBytes_(memoryBytes), pools_(pools) {}

Tallies::~Tallies() = default;

Tallies::Group& Tallies::group(GroupKey key, const DisplayHint& display) {
  if (pools_) key.frame = key.wavelength = 0;
  std::unique_ptr<Group>& known = groups_[key];
  if (!known) known = std::make_unique<Group>(display);
  return *known;
}

void Tallies::add(Group& group, std::span<const double> values, double cellSize, Vec3 middle) const {
  for (Window& window : group.windows) {
    for (const double value : values) window.add(value);
  }
  if (!isFirstRound_) return;
  for (const double value : values) group.tally.add(value, cellSize);
  if (!group.first) group.first = middle;
  group.size += cellSize * values.size();
  group.moment = group.moment + (middle - *group.first) * (cellSize * values.size());
}

bool Tallies::nextRound() {
  constexpr std::size_t fewestBins = 16, mostBins = (1 << 16) + 3;
  std::size_t windows = 0;
  for (const auto& [key, group] : groups_) {
    isFirstRound_ ? group->begin(percents_) : group->narrow();
    windows += group->windows.size();
  }
  isFirstRound_ = false;
  if (windows == 0) return false;
  const std::size_t bins = std::clamp(memoryBytes_ / windows / sizeof(Bin), fewestBins, mostBins);
  for (const auto& [key, group] : groups_) {
    for (Window& window : group->windows) {
      const bool areFew = window.range.count * sizeof(double) <= bins * sizeof(Bin);
      areFew ? window.values.reserve(window.range.count) : window.bins.resize(bins);
    }
  }
  return true;
}

std::vector<GroupRow> Tallies::rows() const {
  std::vector<GroupRow> rows;
  rows.reserve(groups_.size());
  for (const auto& [key, group] : groups_) {
    GroupRow& row = rows.emplace_back(key, group->tally.statistics(), group->tally.integral(), group->size,
                                      group->first.value_or(Vec3{}) + group->moment * (1 / group->size));
    for (const double percent : percents_) row.percentiles.push_back(group->percentile(percent));
  }
  return rows;
}

}  // namespace diptych::detail
