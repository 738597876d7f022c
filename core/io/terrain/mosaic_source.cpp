#include <algorithm>
#include <limits>

#include "core/io/terrain/tile_set.h"
#include "kernels/runtime/parallel.h"

namespace diptych::detail {
namespace {

constexpr std::int64_t blockSide = 512;

template <class T>
void layOver(const Description& mosaic, const T* tile, const Region& part, const std::vector<bool>& covered, T* values,
             const Region& region) {
  const int channels = mosaic.channels;
  const double nodata = mosaic.encoding.hasNodata ? mosaic.encoding.nodata : NAN;
  for (Index cell = part.begin; cell[yAxis] < part.end[yAxis]; ++cell[yAxis]) {
    T* below = values + region.offsetOf(cell) * channels;
    for (std::int64_t x = 0; x < part.size(xAxis); ++x, tile += channels, below += channels) {
      if (!covered.empty() && !covered[part.offsetOf(cell) + x]) continue;
      if (mosaic.hasAlpha && tile[channels - 1] == 0) continue;
      for (int channel = 0; channel < channels; ++channel) {
        if (!std::isnan(tile[channel]) && tile[channel] != nodata) below[channel] = tile[channel];
      }
    }
  }
}

class MosaicSource final : public Source {
 public:
  MosaicSource(std::shared_ptr<const TileSet> tiles, std::int64_t factor) : set_(std::move(tiles)), factor_(factor) {}

  Access access() const override { return Access::random; }
  Index block() const override {
    const Region whole = coarsened(set_->mosaic().whole());
    return {std::min(whole.size(xAxis), blockSide), std::min(whole.size(yAxis), blockSide), 1, 1, 1};
  }

  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    if (region.empty()) return;
    const Description& mosaic = set_->mosaic();
    const std::vector<Part> parts = partsOf(region);
    if (parts.size() == 1 && parts[0].cells == region && !mosaic.hasAlpha)
      return set_->read(parts[0].tile, region, factor_, values, stop);
    withType(mosaic.encoding.type, [&]<class T>(T) {
      // An integer's "NaN" is 0.
      const T gap =
          mosaic.encoding.hasNodata ? static_cast<T>(mosaic.encoding.nodata) : std::numeric_limits<T>::quiet_NaN();
      std::fill_n(reinterpret_cast<T*>(values), region.cells() * mosaic.channels, gap);
    });
    // As many tiles at once as there are threads, and then laid in their order.
    std::vector<std::unique_ptr<std::byte[]>> held(cpuThreads());
    for (std::size_t done = 0; done < parts.size(); done += held.size()) {
      const std::int64_t count = std::min(held.size(), parts.size() - done);
      parallelFor(count, 1, [&](std::int64_t first, std::int64_t last) {
        for (std::int64_t i = first; i < last; ++i) {
          const Part& part = parts[done + i];
          held[i] = std::make_unique_for_overwrite<std::byte[]>(part.cells.cells() * mosaic.cellBytes());
          set_->read(part.tile, part.cells, factor_, held[i].get(), stop);
        }
      });
      withType(mosaic.encoding.type, [&]<class T>(T) {
        for (std::int64_t i = 0; i < count; ++i)
          layOver(mosaic, reinterpret_cast<const T*>(held[i].get()), parts[done + i].cells,
                  set_->coverage(parts[done + i].tile, parts[done + i].cells), reinterpret_cast<T*>(values), region);
      });
    }
  }

  std::shared_ptr<const Source> overview(std::int64_t factor) const override {
    const auto isCheap = [&](const Tile& tile) { return tile.leastCheapFactor > 0 && factor >= tile.leastCheapFactor; };
    if (factor_ > 1 || !std::ranges::all_of(set_->tiles(), isCheap)) return nullptr;
    return std::make_shared<MosaicSource>(set_, factor);
  }

 private:
  struct Part {
    std::size_t tile;
    Region cells;
  };

  /// The coarse cells that start within some cells.
  Region coarsened(Region cells) const {
    for (const int axis : {xAxis, yAxis})
      cells = cells.with(axis, divideUp(cells.begin[axis], factor_), divideUp(cells.end[axis], factor_));
    return cells;
  }

  std::vector<Part> partsOf(const Region& region) const {
    Region fine = region;
    for (const int axis : {xAxis, yAxis})
      fine = fine.with(axis, region.begin[axis] * factor_, region.end[axis] * factor_);
    std::vector<Part> parts;
    for (const std::size_t tile : set_->index().around(fine)) {
      const Region cells = intersection(region, coarsened(set_->tiles()[tile].cells));
      if (!cells.empty()) parts.push_back({tile, cells});
    }
    return parts;
  }

  std::shared_ptr<const TileSet> set_;
  std::int64_t factor_;
};

}  // namespace

std::shared_ptr<const Source> mosaicSource(std::shared_ptr<const TileSet> tiles) {
  return std::make_shared<MosaicSource>(std::move(tiles), 1);
}

}  // namespace diptych::detail
