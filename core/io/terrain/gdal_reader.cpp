#include <cpl_string.h>

#include <cstring>

#include "core/io/image_reader.h"
#include "core/io/microscopy/imagej.h"
#include "core/io/microscopy/ome_set.h"
#include "core/io/series.h"
#include "core/io/terrain/chosen_band.h"
#include "core/io/terrain/gdal_raster.h"
#include "core/io/terrain/raster_checks.h"
#include "core/io/terrain/raster_names.h"
#include "core/io/terrain/raster_reader.h"
#include "core/io/terrain/side_cars.h"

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

std::vector<SeriesChoice> seriesOf(const std::vector<detail::RasterFile>& rasters) {
  std::vector<SeriesChoice> series;
  for (const detail::RasterFile& raster : rasters) {
    const std::string within = raster.path.lexically_relative(raster.onDisk);
    series.push_back({within, within});
  }
  return series;
}

bool isMicroscopy(const GdalRaster& raster) {
  const detail::TiffTags tags{.description = raster.tag("TIFFTAG_IMAGEDESCRIPTION")};
  return raster.description().grid.space == Space::pixels &&
         (raster.pages().size() > 1 || detail::isImageJ(tags) || detail::isOme(tags));
}

/// Elevation models, and TIFF of one plain page.
class GdalReader final : public ImageReader {
 public:
  explicit GdalReader(detail::RasterFile file = {}) : given_(std::move(file)) {}

  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    if (asciiGrid_) return asciiGrid_->readRegion(region, values, stop);
    raster_->read(region, 1, values, stop);
  }

  std::shared_ptr<const Source> overview(std::int64_t factor) const override {
    if (header().access == Access::whole || !raster_->isCheaperShrunk(factor)) return nullptr;
    return std::make_shared<OverviewSource>(raster_, factor);
  }

  std::vector<SeriesChoice> series() const override {
    const std::vector<detail::RasterFile> rasters = detail::rastersIn(path());
    return rasters.size() > 1 ? seriesOf(rasters) : std::vector<SeriesChoice>();
  }

 private:
  detail::RasterFile chosenFile() const {
    if (!given_.name.empty()) return given_;
    const std::vector<detail::RasterFile> rasters = detail::rastersIn(path());
    if (rasters.empty() && detail::isArchive(path()))
      throw fileError(path(), "holds no raster of the ground.", {"Unpack it: other files are not read from archives."});
    if (rasters.empty()) throw fileError(path(), "holds no raster.");
    return rasters[rasters.size() > 1 ? detail::chooseSeries(seriesOf(rasters), options().series, path()) : 0];
  }

  std::string chosenPage() const {
    std::vector<SeriesChoice> pages;
    while (pages.size() < raster_->pages().size()) pages.push_back({"page " + std::to_string(pages.size() + 1)});
    return raster_->pages()[detail::chooseSeries(pages, options().series, path())];
  }

  Header readAsciiGrid(const detail::RasterFile& file) {
    asciiGrid_ = detail::newAsciiGridReader(file);
    asciiGrid_->setOptions(options());
    asciiGrid_->SetFileName(file.path.string());
    asciiGrid_->ReadImageInformation();
    return asciiGrid_->header();
  }

  Header readHeader() override {
    limitGdalCache(options().memoryBytes);
    const detail::RasterFile file = chosenFile();
    if (extensionOf(file.path) == ".asc" || extensionOf(file.path) == ".asc.gz") return readAsciiGrid(file);
    const bool asIndices = detail::wantsIndices(options());
    const detail::BandChoice bands{options().band, asIndices, options().kind == Kind::labels};
    raster_ = std::make_shared<GdalRaster>(file.name, file.path, bands);
    if (raster_->driver() == "AAIGrid") return readAsciiGrid(file);
    if (file.isPacked() && isMicroscopy(*raster_))
      throw fileError(file.path, "is a TIFF stack, which is read only as a file of its own.", {"Unpack it."});
    if (raster_->pages().size() > 1 && !file.isPacked() && !options().series.empty())
      raster_ = std::make_shared<GdalRaster>(chosenPage(), file.path, bands);
    Header header{.description = raster_->description(),
                  .access = raster_->isRandomAccess() ? Access::random : Access::whole,
                  .block = raster_->block(),
                  .warnings = raster_->warnings(),
                  .bandChosen = options().band > 0 && raster_->driver() != "GIF"};
    if (!file.isPacked()) header.otherFiles = raster_->files();
    header.warnings.append(detail::checkWhatGdalSkips(*raster_, file, options().memoryBytes));
    if (const std::size_t pages = raster_->pages().size(); pages > 1) {
      header.warnings.add(
          {file.path,
           "holds " + std::to_string(pages) + " images, and only the first is read.",
           {file.isPacked() ? "Unpack it, and choose one with --series N." : "Choose one with --series N."}});
    }
    Grid& grid = header.description.grid;
    constexpr std::array withoutCrs{"XYZ", "GSAG", "GSBG", "GS7BG", "PNG", "JPEG", "GIF", "WEBP", "BMP"};
    if (grid.space == Space::ground && grid.crs.wkt.empty() && std::ranges::count(withoutCrs, raster_->driver()) > 0)
      grid.crs = detail::crsBeside(file, header);
    return header;
  }

  detail::RasterFile given_;
  ReaderHandle asciiGrid_;
  std::shared_ptr<const GdalRaster> raster_;
};

}  // namespace

ReaderHandle newGdalReader() { return makeImageIO<GdalReader>(); }
ReaderHandle newVrtReader(std::string xml) { return detail::newRasterReader({.name = std::move(xml), .path = "VRT"}); }
ReaderHandle detail::newRasterReader(RasterFile file) { return makeImageIO<GdalReader>(std::move(file)); }

std::vector<detail::RasterFile> detail::rastersIn(const std::filesystem::path& path) {
  if (isArchive(path)) return rastersInArchive(path);
  const std::filesystem::path values = valuesDescribedBy(path);
  // GDAL gives a meaning to names such as "GTIFF_DIR:1:a.tif", but not to absolute paths.
  const RasterFile whole{std::filesystem::absolute(values), values, values};
  if (extensionOf(path) != ".gpkg") return {whole};

  const GdalDataset package = openWithGdal(whole.name);
  if (!package && CPLGetLastErrorType() != CE_Failure && headOf(whole.name, 100).size() == 100 &&
      headOf(whole.name, 6) == "SQLite")
    return {};
  if (!package || GDALGetRasterCount(package.get()) > 0) return {whole};
  std::vector<RasterFile> layers;
  CSLConstList list = GDALGetMetadata(package.get(), "SUBDATASETS");
  while (const char* name = CSLFetchNameValue(list, CPLSPrintf("SUBDATASET_%zu_NAME", layers.size() + 1)))
    layers.push_back({name, path / (std::strrchr(name, ':') + 1), path});
  return layers;
}

}  // namespace diptych
