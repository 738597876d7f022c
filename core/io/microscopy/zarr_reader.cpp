#include <algorithm>
#include <cstring>

#include "core/io/image_reader.h"
#include "core/io/microscopy/readers.h"
#include "core/io/microscopy/zarr_image.h"
#include "core/io/series.h"

namespace diptych::detail {
namespace {

/// The nearest cells of a coarser level.
class LevelSource final : public Source {
 public:
  LevelSource(std::shared_ptr<const ZarrArray> level, const Description& finest, std::int64_t factor)
      : level_(std::move(level)), finest_(finest.whole().end), factors_{factor, factor, 1, 1, 1} {}

  Access access() const override { return Access::random; }
  Index block() const override {
    Index block = level_->chunk();
    for (int axis = 0; axis < axisCount; ++axis)
      block[axis] = std::min(block[axis], divideUp(finest_[axis], factors_[axis]));
    return block;
  }

  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    Region needed;
    for (int axis = 0; axis < axisCount; ++axis)
      needed = needed.with(axis, nearest(axis, region.begin[axis]), nearest(axis, region.end[axis] - 1) + 1);
    const std::size_t cellBytes = level_->description().cellBytes();
    std::vector<std::byte> cells(needed.cells() * cellBytes);
    level_->read(needed, cells.data(), stop);
    for (std::int64_t row = 0; row < region.cells() / region.size(xAxis); ++row) {
      Index at{};
      for (std::int64_t axis = yAxis, rest = row; axis < axisCount; rest /= region.size(axis++))
        at[axis] = nearest(axis, region.begin[axis] + rest % region.size(axis));
      for (std::int64_t x = region.begin[xAxis]; x < region.end[xAxis]; ++x, values += cellBytes) {
        at[xAxis] = nearest(xAxis, x);
        std::memcpy(values, &cells[needed.offsetOf(at) * cellBytes], cellBytes);
      }
    }
  }

 private:
  std::int64_t nearest(std::int64_t axis, std::int64_t index) const {
    const Grid& grid = level_->description().grid;
    if (axis > zAxis) return index;
    return std::min(static_cast<std::int64_t>((index + 0.5) * factors_[axis] * grid.size[axis] / finest_[axis]),
                    grid.size[axis] - 1);
  }

  std::shared_ptr<const ZarrArray> level_;
  Index finest_, factors_;
};

class ZarrReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    image_.finest->read(region, values, stop);
  }

  std::shared_ptr<const Source> overview(std::int64_t factor) const override {
    const Description& finest = description();
    for (std::size_t i = image_.levels.size(); i-- > 1;) {
      const auto level = std::make_shared<ZarrArray>(image_.levels[i], image_.axes);
      const Description& own = level->description();
      const bool alike = own.channels == finest.channels && own.frames == finest.frames &&
                         own.encoding == finest.encoding && own.whole().cells() > 0;
      if (alike && own.grid.size[0] >= finest.grid.size[0] / factor &&
          own.grid.size[1] >= finest.grid.size[1] / factor) {
        return std::make_shared<LevelSource>(level, finest, factor);
      }
    }
    return nullptr;
  }

  std::vector<SeriesChoice> series() const override { return zarrImagesIn(path()); }

 private:
  Header readHeader() override {
    const std::vector<SeriesChoice> images = series();
    const std::string& chosen = images[images.size() == 1 ? 0 : chooseSeries(images, options().series, path())].id;
    image_ = readZarrImage((path() / chosen).lexically_normal());
    return {image_.description, Access::random, image_.finest->chunk(), {}, image_.warnings};
  }

  ZarrImage image_;
};

}  // namespace

ReaderHandle newZarrReader() { return makeImageIO<ZarrReader>(); }

bool isZarr(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::ranges::any_of(std::array{".zgroup", ".zarray", "zarr.json"},
                             [&](const char* name) { return exists(folder / name, ignored); });
}

}  // namespace diptych::detail
