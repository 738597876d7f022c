#include <cpl_conv.h>
#include <cpl_string.h>

#include "core/data/height_unit.h"
#include "core/data/text.h"
#include "core/io/image_writer.h"
#include "core/io/terrain/band_metadata.h"
#include "core/io/terrain/deflated_tiles.h"
#include "core/io/terrain/gdal.h"
#include "core/io/terrain/heights.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

constexpr int tileSize = 256;
constexpr std::int64_t cellsPerStrip = 1 << 16;

void checkWritten(bool succeeded, const std::filesystem::path& path) {
  if (!succeeded || CPLGetLastErrorType() == CE_Failure)
    throw fileError(path, "cannot be written: " + gdalCause() + ".");
}

void closeWritten(GdalDataset dataset, const std::filesystem::path& path) {
  checkWritten(dataset != nullptr, path);
  checkWritten(GDALClose(dataset.release()) == CE_None, path);
}

/// The user's creation options over some defaults.
CPLStringList creationOptions(const char* driver, const std::vector<std::string>& defaults,
                              const std::vector<std::string>& chosen) {
  startGdal();
  CPLStringList options(defaults);
  for (const std::string& option : chosen) {
    const std::size_t equals = option.find('=');
    const CPLStringList alone({option.c_str()});
    if (equals == std::string::npos) throw usageError("--co takes NAME=VALUE, not '" + option + "'.");
    if (!GDALValidateCreationOptions(GDALGetDriverByName(driver), alone.List())) {
      throw usageError("--co " + option + " is wrong: " + gdalCause() + ".");
    }
    options.SetNameValue(option.substr(0, equals).c_str(), option.substr(equals + 1).c_str());
  }
  return options;
}

void describeToGdal(const Description& description, GDALDatasetH dataset) {
  if (description.grid.space == Space::ground) {
    GeoTransform transform = geoTransformOf(description.grid.indexToWorld);
    GDALSetGeoTransform(dataset, transform.data());
    if (!description.grid.crs.wkt.empty()) GDALSetProjection(dataset, description.grid.crs.wkt.c_str());
  }
  const Encoding& encoding = description.encoding;
  const bool mayLackCells = description.grid.space == Space::ground || description.display.range == Interval{0, 255};
  for (int number = 1; number <= description.channels; ++number) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, number);
    if (encoding.hasNodata) {
      GDALSetRasterNoDataValue(band, encoding.nodata);
    } else if (mayLackCells && !isInteger(encoding.type)) {
      GDALSetRasterNoDataValue(band, std::numeric_limits<double>::quiet_NaN());
    }
    if (encoding.isScaled()) {
      GDALSetRasterScale(band, encoding.scale);
      GDALSetRasterOffset(band, encoding.offset);
    }
    detail::writeBandMetadata(description, number - 1, band);
  }
}

/// Copies a dataset into a format that GDAL cannot write by region.
void copyAs(const char* driver, GDALDatasetH source, const std::filesystem::path& path, const CPLStringList& options,
            std::stop_token stop) {
  const auto goOn = [](double, const char*, void* token) -> int {
    return !static_cast<std::stop_token*>(token)->stop_requested();
  };
  CPLErrorReset();
  GdalDataset copy(GDALCreateCopy(GDALGetDriverByName(driver), std::filesystem::absolute(path).c_str(), source, FALSE,
                                  options.List(), goOn, &stop));
  throwIfStopped(stop);
  closeWritten(std::move(copy), path);
}

std::vector<std::string> gdalSideCars(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return {name + ".aux.xml", name + ".ovr", name + ".msk"};
}

/// Those of GDAL's options that change values, or how they are read.
std::vector<std::string> lossesBy(const std::vector<std::string>& options) {
  constexpr std::array lossy{"nbits=",        "pixeltype=signedbyte", "discard_lsb=",       "max_z_error=",
                             "compress=jpeg", "compress=webp",        "decimal_precision=", "significant_digits="};
  constexpr std::array otherColours{"miniswhite", "cmyk", "cielab", "icclab", "itulab"};
  std::vector<std::string> losses;
  for (const std::string& option : options) {
    const std::string text = lowercase(option);
    if (std::ranges::any_of(lossy, [&](const char* start) { return text.starts_with(start); }))
      losses.push_back("is written with " + option + ", which clips or rounds the values that it cannot hold.");
    if (std::ranges::any_of(otherColours, [&](const char* name) { return text == std::string("photometric=") + name; }))
      losses.push_back("is marked " + option + " but not converted, so it opens in other colours.");
  }
  return losses;
}

/// GDAL's compression threads garble a file of the other byte order, so the environment may not ask for one.
CPLConfigOptionSetter inNativeByteOrder() { return {"GDAL_TIFF_ENDIANNESS", "NATIVE", false}; }

/// GDAL writes the header. Of a map in the usual codec that is all; anything else goes to its compression threads.
class TiffWriter final : public ImageWriter {
 public:
  void WriteImageInformation() override {
    limitGdalCache(options().memoryBytes);
    const auto byteOrder = inNativeByteOrder();
    CPLErrorReset();
    const Description& data = description();
    dataset_.reset(GDALCreate(GDALGetDriverByName("GTiff"), tiledPath().c_str(), data.grid.size[0], data.grid.size[1],
                              data.channels, gdalTypeOf(data.encoding.type), creation_.List()));
    checkWritten(dataset_ != nullptr, path());
    describeToGdal(data, dataset_.get());
    if (!deflatesItself_) return;
    closeWritten(std::move(dataset_), path());
    tiles_.emplace(path(), data);
  }

  void writeRegion(const Region& region, const std::byte* values) override {
    if (tiles_) return tiles_->write(region, values);
    const ValueType type = description().encoding.type;
    const std::int64_t cellBytes = description().cellBytes();
    const int width = region.size(xAxis);
    const int height = region.size(yAxis);
    CPLErrorReset();
    const CPLErr status =
        GDALDatasetRasterIOEx(dataset_.get(), GF_Write, region.begin[xAxis], region.begin[yAxis], width, height,
                              const_cast<std::byte*>(values), width, height, gdalTypeOf(type), description().channels,
                              nullptr, cellBytes, width * cellBytes, bytesOf(type), nullptr);
    checkWritten(status == CE_None, path());
  }

  void finish(std::stop_token stop) override {
    if (tiles_) return tiles_->finish();
    CPLErrorReset();
    closeWritten(std::move(dataset_), path());
    if (!options().cloudOptimised) return;
    GdalDataset tiles = openWithGdal(tiledPath());
    checkWritten(tiles != nullptr, path());
    const auto byteOrder = inNativeByteOrder();
    copyAs("COG", tiles.get(), path(), cloudCreation_, stop);
    tiles.reset();
    GDALDeleteDataset(GDALGetDriverByName("GTiff"), tiledPath().c_str());
  }

 private:
  ~TiffWriter() override {
    // Otherwise GDAL would first fill in every tile that an abandoned file lacks.
    if (dataset_) GDALDatasetMarkSuppressOnClose(dataset_.get());
  }

  /// A cloud-optimised file has its overviews first, so it is made from a complete plain one.
  std::string tiledPath() const {
    return std::filesystem::absolute(path()).string() + (options().cloudOptimised ? ".tiles" : "");
  }

  WritePlan plan() override {
    const Description& data = description();
    std::vector<std::string> defaults{"COMPRESS=DEFLATE", "BIGTIFF=IF_SAFER",
                                      "NUM_THREADS=" + std::to_string(cpuThreads())};
    std::vector<std::string> chosen = options().creationOptions;
    if (options().cloudOptimised) {
      std::vector<std::string> cloud = defaults;
      cloud.emplace_back(data.kind == Kind::labels || data.display.cyclic ? "RESAMPLING=NEAREST"
                                                                          : "RESAMPLING=AVERAGE");
      cloudCreation_ = creationOptions("COG", cloud, std::exchange(chosen, {"COMPRESS=ZSTD", "ZSTD_LEVEL=1"}));
    }
    // Maps are read by region, but ImageJ and other programs for pictures take strips only.
    const CPLStringList asked(chosen);
    const bool tiled =
        asked.FetchBool("TILED", data.grid.space == Space::ground || options().cloudOptimised || asked["BLOCKXSIZE"]);
    const std::int64_t stripRows = std::clamp<std::int64_t>(cellsPerStrip / data.grid.size[0], 1, data.grid.size[1]);
    defaults.push_back(tiled ? "TILED=YES" : "BLOCKYSIZE=" + std::to_string(stripRows));
    defaults.emplace_back(data.kind == Kind::picture && data.colourChannels() == 3 ? "PHOTOMETRIC=RGB"
                                                                                   : "PHOTOMETRIC=MINISBLACK");
    const auto changesCodec = [](const std::string& option) {
      return lowercase(option) != "compress=deflate" && lowercase(option) != "tiled=yes";
    };
    deflatesItself_ = data.grid.space == Space::ground && data.kind != Kind::labels && data.kind != Kind::picture &&
                      std::ranges::none_of(chosen, changesCodec);
    if (deflatesItself_) defaults.emplace_back("SPARSE_OK=YES");
    if (data.hasAlpha) defaults.emplace_back("ALPHA=YES");
    creation_ = creationOptions("GTiff", defaults, chosen);
    if (creation_["ENDIANNESS"]) creation_.SetNameValue("NUM_THREADS", "1");

    const auto side = [&](const char* name, int axis, std::int64_t otherwise) {
      const double cells = toNumber(creation_.FetchNameValueDef(name, "")).value_or(otherwise);
      return static_cast<std::int64_t>(std::clamp<double>(cells, 1, data.grid.size[axis]));
    };
    const Index block = tiled ? Index{side("BLOCKXSIZE", 0, tileSize), side("BLOCKYSIZE", 1, tileSize), 1, 1, 1}
                              : Index{data.grid.size[0], side("BLOCKYSIZE", 1, 1), 1, 1, 1};
    return {.encoding = data.encoding,
            .block = block,
            .losses = lossesBy(options().creationOptions),
            .obsoleteSideCars = gdalSideCars(path())};
  }

  CPLStringList creation_, cloudCreation_;
  bool deflatesItself_ = false;
  GdalDataset dataset_;
  std::optional<detail::DeflatedTiles> tiles_;
};

class AsciiGridWriter final : public WholeImageWriter {
  WritePlan plan() override {
    const Description& data = description();
    if (!isOnePlane(data) || data.channels > 1) throw unsuitable("can hold one band only. Use .tif or .npy.");
    const auto& axes = data.grid.indexToWorld.axes;
    if (axes[0].y != 0 || axes[1].x != 0 || axes[0].x < 0) throw unsuitable("cannot hold a rotated grid. Use .tif.");

    WritePlan plan{.encoding = data.encoding,
                   .losses = lossesBy(options().creationOptions),
                   .obsoleteSideCars = gdalSideCars(path())};
    plan.obsoleteSideCars.push_back(stemOf(path()) + ".prj");
    if (data.encoding.isScaled()) plan.encoding = {};
    if (!isInteger(plan.encoding.type) && !plan.encoding.hasNodata) {
      plan.encoding.hasNodata = true;
      plan.encoding.nodata = -9999;
    }
    const bool wide = plan.encoding.type == ValueType::float64;
    creation_ = creationOptions("AAIGrid", {}, options().creationOptions);
    if (!isInteger(plan.encoding.type) && !creation_["DECIMAL_PRECISION"] && !creation_["SIGNIFICANT_DIGITS"]) {
      creation_.SetNameValue("SIGNIFICANT_DIGITS", wide ? "17" : "9");  // Just enough to read back exactly.
    }
    return plan;
  }

  void encode(std::byte* values, std::stop_token stop) override {
    Description data = description();
    // The format has no place for these, and GDAL would add a side-car file for them.
    data.quantity.clear();
    data.display = {};
    data.channelNames.clear();
    data.labelNames.clear();
    const double unstated = detail::metresUpwardIn(data.grid.crs).value_or(detail::assumedMetresPerHeight(data.grid));
    if (std::abs(data.metresPerValue.value_or(unstated) / unstated - 1) < 1e-9) data.unit.clear();
    const GdalDataset memory(
        GDALCreate(GDALGetDriverByName("MEM"), "", data.grid.size[0], data.grid.size[1], 0, GDT_Byte, nullptr));
    CPLStringList band;
    band.SetNameValue("DATAPOINTER", CPLSPrintf("%p", static_cast<void*>(values)));
    GDALAddBand(memory.get(), gdalTypeOf(data.encoding.type), band.List());
    describeToGdal(data, memory.get());
    copyAs("AAIGrid", memory.get(), path(), creation_, stop);
  }

  CPLStringList creation_;
};

}  // namespace

WriterHandle newTiffWriter() { return makeImageIO<TiffWriter>(); }
WriterHandle newAsciiGridWriter() { return makeImageIO<AsciiGridWriter>(); }

}  // namespace diptych
