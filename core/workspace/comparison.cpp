#include "core/workspace/comparison.h"

#include "core/data/text.h"
#include "core/engine/paging/evaluator.h"
#include "core/engine/paging/paired_slabs.h"
#include "core/io/crs.h"
#include "core/io/storage/file.h"
#include "core/run/plan_sources.h"
#include "core/steps/layers/label_likeness.h"
#include "core/workspace/tallies.h"
#include "kernels/labels/nearest_points.h"

namespace diptych::detail {
namespace {

using Row = std::vector<double>;

std::vector<PassPtr> onSameCells(const Dataset& first, const Dataset& second) {
  const Description &a = first.description, &b = second.description;
  const auto mismatch = [&](const std::string& how, const Remedy& remedy) {
    return fileError(first.name, "and '" + second.name + "' " + how, remedy);
  };
  if (a.channels != b.channels || a.frames != b.frames || a.wavelengths != b.wavelengths)
    throw mismatch("differ in their numbers of channels, frames or wavelengths.", {});
  if (!a.grid.crs.wkt.empty() && !b.grid.crs.wkt.empty() && !isSameCrs(a.grid.crs, b.grid.crs))
    throw mismatch("are in different CRSs.", {});
  try {
    const PlanSources sources = sourcesOf({first, second}, {});
    return {sources.image, sources.labels};
  } catch (const Error& error) {
    if (error.code() != ErrorCode::file) throw;
    throw mismatch("lie on different grids:\n  " + toText(a.grid) + "\n  " + toText(b.grid) + "\n",
                   {"Bring one onto the other's first, with apply --with other=FILE resample like=other."});
  }
}

struct Overlap {
  std::array<double, 2> sizes{};
  std::array<std::int64_t, 2> cells{};
  std::int64_t common = 0;
  std::array<std::vector<kernels::Int3>, 2> surfaces;
};

double hausdorff95Of(const Overlap& overlap, const Affine& metric) {
  if (overlap.cells[0] == 0 || overlap.cells[1] == 0) return NAN;
  std::array<kernels::detail::Points, 2> points;
  for (int side = 0; side < 2; ++side) {
    for (const auto& [x, y, z] : overlap.surfaces[side]) {
      const Vec3 point = metric({1. * x, 1. * y, 1. * z});
      points[side].push_back({point.x, point.y, point.z});
    }
  }
  double larger = 0;
  for (int side = 0; side < 2 && !points[side].empty(); ++side) {
    std::vector<double> distances = kernels::detail::distancesToNearest(points[side], points[1 - side]);
    const double place = 0.95 * (distances.size() - 1);
    const auto upper = distances.begin() + std::llround(std::ceil(place));
    std::ranges::nth_element(distances, upper);
    const double lower = place == std::ceil(place) ? *upper : *std::max_element(distances.begin(), upper);
    larger = std::max(larger, std::lerp(lower, *upper, place - std::floor(place)));
  }
  return larger;
}

/// Counts the cells of each label, and gathers those that share a face with anything else or with the grid's edge.
class OverlapFinder {
 public:
  explicit OverlapFinder(const Grid& grid)
      : grid_(grid), cellSizes_(cellSizesByRow(grid, Description{.grid = grid}.whole())) {
    own_.fill(Row(grid.size[0]));
    beside_ = own_;
  }

  void addRow(const Tiles& tiles, GroupKey key, int y, int z) {
    read(tiles, y, z, own_);
    if (std::ranges::all_of(own_, [](const Row& row) { return std::ranges::count(row, 0) == std::ssize(row); })) return;
    markSurfaces(tiles, y, z);
    for (int side = 0; side < 2; ++side) {
      Overlap* overlap = nullptr;
      for (int x = 0; x < grid_.size[0]; ++x) {
        const double label = own_[side][x];
        if (label == 0) continue;
        if (overlap == nullptr || label != key.region) {
          key.region = std::llround(label);
          overlap = &overlaps[key];
        }
        overlap->sizes[side] += cellSizes_[y];
        ++overlap->cells[side];
        overlap->common += side == 0 && own_[1][x] == label;
        if (isSurface_[side][x]) overlap->surfaces[side].push_back({x, y, z});
      }
    }
  }

  std::map<GroupKey, Overlap> overlaps;

 private:
  static void read(const Tiles& tiles, int y, int z, std::array<Row, 2>& rows) {
    for (int side = 0; side < 2; ++side) readRow(tiles[side], y, z, 0, rows[side]);
    for (std::size_t x = 0; x < rows[0].size(); ++x) {
      if (std::isnan(rows[0][x] + rows[1][x])) rows[0][x] = rows[1][x] = 0;
    }
  }

  void markSurfaces(const Tiles& tiles, int y, int z) {
    const std::int64_t width = grid_.size[0];
    for (int side = 0; side < 2; ++side) {
      const Row& row = own_[side];
      isSurface_[side].assign(width, 0);
      for (std::int64_t x = 0; x < width && width > 1; ++x)
        isSurface_[side][x] = x == 0 || x + 1 == width || row[x - 1] != row[x] || row[x + 1] != row[x];
    }
    for (const auto& [row, slice] : {std::pair{y - 1, z}, {y + 1, z}, {y, z - 1}, {y, z + 1}}) {
      if (grid_.size[row == y ? zAxis : yAxis] == 1) continue;
      const bool isOutside = row < 0 || slice < 0 || row == grid_.size[1] || slice == grid_.size[2];
      if (!isOutside) read(tiles, row, slice, beside_);
      for (int side = 0; side < 2; ++side) {
        for (std::int64_t x = 0; x < width; ++x) isSurface_[side][x] |= isOutside || beside_[side][x] != own_[side][x];
      }
    }
  }

  const Grid& grid_;
  std::vector<double> cellSizes_;
  std::array<Row, 2> own_, beside_;
  std::array<std::vector<std::uint8_t>, 2> isSurface_;
};

bool holdsWholeNumbers(const Description& data) {
  return data.channels == 1 && isInteger(data.encoding.type) && !data.encoding.isScaled();
}

}  // namespace

bool seemToBeLabels(Engine& engine, const Dataset& first, const Dataset& second) {
  if (!holdsWholeNumbers(first.description) || !holdsWholeNumbers(second.description)) return false;
  Evaluator evaluator(engine, Purpose::reduction);
  return std::ranges::any_of(std::array{sourcePass(first), sourcePass(second)}, [&](const PassPtr& pass) {
    const auto read = [&](const Region& part) { return evaluator.onHost(*pass, part); };
    return pass->description.kind == Kind::labels || (mayBeLabels(*pass) && looksLikeLabels(pass->description, read));
  });
}

std::vector<LabelScore> compareLabels(Engine& engine, const Dataset& first, const Dataset& second, const Job& job) {
  for (const Dataset* labels : {&first, &second}) {
    if (!holdsWholeNumbers(labels->description))
      throw fileError(labels->name, "does not hold one whole number a cell.",
                      {"Pass --kind labels.", Remedy::Setting::kind});
  }
  const Grid& grid = first.description.grid;
  OverlapFinder finder(grid);
  forEachPairedSlab(engine, onSameCells(first, second), 1, job.part(0, 0.7),
                    [&](const Region& slab, const Tiles& tiles) {
                      const kernels::Box box = boxOf(slab);
                      for (int z = box.begin[2]; z < box.end[2]; ++z) {
                        for (int y = box.begin[1]; y < box.end[1]; ++y)
                          finder.addRow(tiles, {0, slab.begin[frameAxis], slab.begin[wavelengthAxis]}, y, z);
                      }
                    });
  std::map<std::int64_t, LabelName> names = first.description.labelNames;
  names.insert(second.description.labelNames.begin(), second.description.labelNames.end());
  std::vector<LabelScore> scores;
  for (const auto& [key, overlap] : finder.overlaps) {
    job.checkpoint();
    scores.push_back({key.frame, key.wavelength, key.region, names[key.region].name,
                      2. * overlap.common / (overlap.cells[0] + overlap.cells[1]), overlap.sizes,
                      hausdorff95Of(overlap, grid.metricAt(grid.centreIndex()))});
    job.report(0.7 + 0.3 * scores.size() / finder.overlaps.size());
  }
  return scores;
}

std::vector<Difference> compareValues(Engine& engine, const Dataset& first, const Dataset& second, const Job& job) {
  const Description& data = first.description;
  const double period =
      data.display.cyclic && data.display.range ? data.display.range->high - data.display.range->low : 0;
  std::vector<Difference> sums(data.channels);
  Row a(data.grid.size[0]), b(a.size());
  forEachPairedSlab(engine, onSameCells(first, second), 0, job, [&](const Region& slab, const Tiles& tiles) {
    for (std::int64_t row = 0; row < slab.size(yAxis) * slab.size(zAxis); ++row) {
      const std::int64_t y = slab.begin[yAxis] + row % slab.size(yAxis), z = slab.begin[zAxis] + row / slab.size(yAxis);
      for (int channel = 0; channel < data.channels; ++channel) {
        readRow(tiles[0], y, z, channel, a);
        readRow(tiles[1], y, z, channel, b);
        Difference& sum = sums[channel];
        for (std::size_t x = 0; x < a.size(); ++x) {
          sum.unmatched += std::isnan(a[x]) != std::isnan(b[x]);
          if (std::isnan(a[x]) || std::isnan(b[x])) continue;
          const double difference = a[x] == b[x] ? 0 : period > 0 ? std::remainder(a[x] - b[x], period) : a[x] - b[x];
          ++sum.count;
          sum.mean += difference;
          sum.meanAbsolute += std::abs(difference);
          sum.rootMeanSquare += difference * difference;
          sum.largest = std::max(sum.largest, std::abs(difference));
        }
      }
    }
  });
  for (Difference& sum : sums) {
    const auto count = static_cast<double>(sum.count);
    sum = {sum.count,
           sum.mean / count,
           sum.meanAbsolute / count,
           std::sqrt(sum.rootMeanSquare / count),
           count > 0 ? sum.largest : NAN,
           sum.unmatched};
  }
  return sums;
}

}  // namespace diptych::detail
