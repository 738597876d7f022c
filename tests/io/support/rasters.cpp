#include "tests/io/support/rasters.h"

#include <cpl_string.h>
#include <gdal_frmts.h>
#include <gdal_utils.h>
#include <ogr_srs_api.h>

#include <cmath>
#include <stdexcept>

#include "core/io/terrain/gdal.h"

namespace diptych::test {
namespace {

GdalDataset checked(GDALDatasetH dataset) {
  if (!dataset) throw std::runtime_error(std::string("GDAL failed: ") + CPLGetLastErrorMsg());
  return GdalDataset(dataset);
}

GdalDataset open(const std::string& name) {
  startGdal();
  GDALRegister_PNG();
  GDALRegister_JPEG();
  return checked(GDALOpen(name.c_str(), GA_ReadOnly));
}

void transfer(GDALDatasetH dataset, GDALRWFlag direction, Raster& raster) {
  const int cell = raster.bands * static_cast<int>(sizeof(double));
  if (GDALDatasetRasterIO(dataset, direction, 0, 0, raster.width, raster.height, raster.values.data(), raster.width,
                          raster.height, GDT_Float64, raster.bands, nullptr, cell, cell * raster.width,
                          sizeof(double)) != CE_None) {
    throw std::runtime_error(CPLGetLastErrorMsg());
  }
}

Raster contentsOf(GDALDatasetH dataset) {
  GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
  Raster raster{GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset), GDALGetRasterCount(dataset),
                GDALGetRasterDataType(band)};
  raster.values.resize(static_cast<std::size_t>(raster.width) * raster.height * raster.bands);
  transfer(dataset, GF_Read, raster);
  if (GDALGetGeoTransform(dataset, raster.transform->data()) != CE_None) raster.transform.reset();
  raster.crs.clear();
  if (OGRSpatialReferenceH crs = GDALGetSpatialRef(dataset)) {
    const char* code = OSRGetAuthorityCode(crs, nullptr);
    raster.crs = code ? std::string(OSRGetAuthorityName(crs, nullptr)) + ":" + code : OSRGetName(crs);
  }
  int declared = 0;
  if (const double nodata = GDALGetRasterNoDataValue(band, &declared); declared) raster.nodata = nodata;
  return raster;
}

}  // namespace

Values Raster::valid() const {
  Values result = values;
  for (double& value : result) value = value == nodata ? NAN : value;
  return result;
}

void writeRaster(const std::filesystem::path& path, const Raster& raster, const std::vector<std::string>& options,
                 const std::string& driver, const std::function<void(GDALDatasetH)>& adjust) {
  startGdal();
  GDALRegister_PNG();
  GDALRegister_JPEG();
  Raster copy = raster;
  if (copy.values.empty()) copy.values = counting(std::int64_t{raster.width} * raster.height * raster.bands, 251);
  const GdalDataset memory = checked(
      GDALCreate(GDALGetDriverByName("MEM"), "", raster.width, raster.height, raster.bands, raster.type, nullptr));
  transfer(memory.get(), GF_Write, copy);
  if (copy.transform) GDALSetGeoTransform(memory.get(), copy.transform->data());
  if (copy.transform && !raster.crs.empty()) {
    OGRSpatialReferenceH crs = OSRNewSpatialReference(nullptr);
    OSRSetFromUserInput(crs, raster.crs.c_str());
    OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
    GDALSetSpatialRef(memory.get(), crs);
    OSRRelease(crs);
  }
  if (raster.nodata) GDALSetRasterNoDataValue(GDALGetRasterBand(memory.get(), 1), *raster.nodata);
  if (adjust) adjust(memory.get());
  checked(GDALCreateCopy(GDALGetDriverByName(driver.c_str()), path.c_str(), memory.get(), FALSE,
                         CPLStringList(options).List(), nullptr, nullptr));
}

Raster readRaster(const std::string& name) { return contentsOf(open(name).get()); }

std::string structureOf(const std::filesystem::path& path, const std::string& key) {
  const GdalDataset dataset = open(path);
  const char* value = GDALGetMetadataItem(dataset.get(), key.c_str(), "IMAGE_STRUCTURE");
  return value ? value : "";
}

std::string vrtOver(const std::string& source, const std::string& bandAttributes, const std::string& extra) {
  return R"(<VRTDataset rasterXSize="4" rasterYSize="3"><GeoTransform>0,1,0,3,0,-1</GeoTransform>)"
         R"(<VRTRasterBand dataType="Float32" band="1" )" +
         bandAttributes + ">" + extra + "<SimpleSource><SourceFilename>" + source +
         "</SourceFilename><SourceBand>1</SourceBand></SimpleSource>"
         "</VRTRasterBand></VRTDataset>";
}

Raster gdaldem(const std::string& mode, const std::filesystem::path& input, const std::vector<std::string>& arguments,
               const std::string& colours) {
  const GdalDataset source = open(input);
  CPLStringList words(arguments);
  words.AddString("-of").AddString("MEM");
  const std::unique_ptr<GDALDEMProcessingOptions, decltype(&GDALDEMProcessingOptionsFree)> options(
      GDALDEMProcessingOptionsNew(words.List(), nullptr), GDALDEMProcessingOptionsFree);
  const char* colourFile = colours.empty() ? nullptr : colours.c_str();
  return contentsOf(
      checked(GDALDEMProcessing("", source.get(), mode.c_str(), colourFile, options.get(), nullptr)).get());
}

Raster gdalwarp(const std::string& arguments, const std::filesystem::path& input, const std::filesystem::path& output) {
  const GdalDataset source = open(input);
  CPLStringList words(CSLTokenizeString(arguments.c_str()));
  const std::unique_ptr<GDALWarpAppOptions, decltype(&GDALWarpAppOptionsFree)> options(
      GDALWarpAppOptionsNew(words.List(), nullptr), GDALWarpAppOptionsFree);
  GDALDatasetH sources = source.get();
  return contentsOf(checked(GDALWarp(output.c_str(), nullptr, 1, &sources, options.get(), nullptr)).get());
}

Values plane(int width, int height, double rightward, double upward, double base) {
  Values values;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) values.push_back(base + x * rightward + (height - 1 - y) * upward);
  }
  return values;
}

}  // namespace diptych::test
