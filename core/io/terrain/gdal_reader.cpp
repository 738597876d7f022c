#include "core/io/image_reader.h"
#include "core/io/pictures/tiff_stack.h"
#include "core/io/terrain/gdal_raster.h"

namespace diptych {
namespace {

class OverviewSource final : public Source {
 public:
  OverviewSource(std::shared_ptr<const GdalRaster> raster, std::int64_t factor)
      : raster_(std::move(raster)), factor_(factor) {}

  Access access() const override { return Access::random; }
  Index block() const override {
    const Grid coarse = raster_->description().grid.coarsened({factor_, factor_, 1});
    const Index stored = raster_->block();
    return {std::min(stored[xAxis], coarse.size[0]), std::min(stored[yAxis], coarse.size[1]), 1, 1, 1};
  }
  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    raster_->read(region, factor_, values, stop);
  }

 private:
  std::shared_ptr<const GdalRaster> raster_;
  std::int64_t factor_;
};

/// Elevation models, and TIFF in all its layouts.
class GdalReader final : public ImageReader {
 public:
  explicit GdalReader(std::string xml = {}) : xml_(std::move(xml)) {}

  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    stack_ ? stack_->read(values, stop) : raster_->read(region, 1, values, stop);
  }

  std::shared_ptr<const Source> overview(std::int64_t factor) const override {
    return raster_->isCheaperShrunk(factor) ? std::make_shared<OverviewSource>(raster_, factor) : nullptr;
  }

 private:
  Header readHeader() override {
    limitGdalCache(options().memoryBytes);
    const bool asIndices = options().kind == Kind::labels || options().kind == Kind::elevation;
    // GDAL gives a meaning to names such as "GTIFF_DIR:1:a.tif", but not to absolute paths.
    raster_ = std::make_shared<GdalRaster>(xml_.empty() ? std::filesystem::absolute(path()).string() : xml_, path(),
                                           asIndices);
    if (TiffStack::isOne(*raster_)) return {.description = stack_.emplace(*raster_, path(), asIndices).description()};
    Warnings warnings;
    if (raster_->description().grid.space != Space::ground && raster_->hasControlPoints()) {
      warnings.add({path(),
                    "has control points but no cell size, so it is read without its place.",
                    {"Warp it with gdalwarp."}});
    }
    return {.description = raster_->description(),
            .access = raster_->isRandomAccess() ? Access::random : Access::whole,
            .block = raster_->block(),
            .otherFiles = raster_->files(),
            .warnings = warnings};
  }

  std::string xml_;
  std::shared_ptr<const GdalRaster> raster_;
  std::optional<TiffStack> stack_;
};

}  // namespace

ReaderHandle newGdalReader() { return makeImageIO<GdalReader>(); }
ReaderHandle newVrtReader(std::string xml) { return makeImageIO<GdalReader>(std::move(xml)); }

}  // namespace diptych
