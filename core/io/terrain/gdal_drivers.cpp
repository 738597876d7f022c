#include "core/io/terrain/gdal_drivers.h"

#include <cpl_http.h>
#include <gdal_frmts.h>
#include <gdal_priv.h>
#include <ogr_srs_api.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "core/io/terrain/text_grids.h"

namespace diptych::detail {
namespace {

CPLHTTPResult* refuseToFetch(const char* /*url*/, CSLConstList /*options*/, GDALProgressFunc /*progress*/,
                             void* /*progressData*/, CPLHTTPFetchWriteFunc /*write*/, void* /*writeData*/,
                             void* /*userData*/) {
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  result->pszErrBuf = CPLStrdup("the network is not used");
  return result;
}

/// A VRT can name any source, so the means are removed instead of the names being checked.
void confineToLocalFiles() {
  const CPLStringList prefixes(VSIGetFileSystemsPrefixes());
  const std::array<std::string_view, 4> local{"/vsimem/", "/vsisubfile/", "/vsizip/", "/vsigzip/"};
  for (const char* prefix : prefixes) {
    if (std::ranges::count(local, prefix) == 0) VSIRemovePluginHandler(prefix);
  }
  VSIRemovePluginHandler("/vsicurl?");  // Not listed with the others.
  CPLHTTPSetFetchCallback(refuseToFetch, nullptr);
  OSRSetPROJEnableNetwork(FALSE);
  CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
  CPLSetConfigOption("GDAL_VRT_ENABLE_RAWRASTERBAND", "NO");
  CPLSetConfigOption("GDAL_MEM_ENABLE_OPEN", "NO");
  // A GeoPackage's views are SQL, which may call functions.
  CPLSetConfigOption("OGR_SQLITE_ALLOW_EXTERNAL_ACCESS", "NO");
  CPLSetConfigOption("OGR_SQLITE_LOAD_EXTENSIONS", "");
  CPLSetConfigOption("SPATIALITE_LOAD", "NO");
}

GDALDriver& driverNamed(const char* name) { return *GetGDALDriverManager()->GetDriverByName(name); }

/// A VRT may give its sources options, and this one is SQL to run.
void refuseGeoPackagePreludes() {
  static const auto open = driverNamed("GPKG").pfnOpen;
  driverNamed("GPKG").pfnOpen = [](GDALOpenInfo* file) -> GDALDataset* {
    if (!CSLFetchNameValue(file->papszOpenOptions, "PRELUDE_STATEMENTS")) return open(file);
    CPLError(CE_Failure, CPLE_AppDefined, "the SQL of PRELUDE_STATEMENTS is not run");
    return nullptr;
  };
}

/// GDAL fills what an ENVI file lacks with zeros.
void refuseShortEnviFiles() {
  static const auto open = driverNamed("ENVI").pfnOpen;
  driverNamed("ENVI").pfnOpen = [](GDALOpenInfo* file) -> GDALDataset* {
    std::unique_ptr<GDALDataset> dataset(open(file));
    if (!dataset || dataset->GetRasterCount() == 0 || file->eAccess != GA_ReadOnly) return dataset.release();
    const auto field = [&](const char* name) {
      return CPLAtof(CSLFetchNameValueDef(dataset->GetMetadata("ENVI"), name, "0"));
    };
    const double cells = 1.0 * dataset->GetRasterXSize() * dataset->GetRasterYSize() * dataset->GetRasterCount();
    const double needed =
        field("header_offset") + cells * GDALGetDataTypeSizeBytes(dataset->GetRasterBand(1)->GetRasterDataType());
    const std::string values = std::string(field("file_compression") != 0 ? "/vsigzip/" : "") + file->pszFilename;
    VSIStatBufL status{};
    if (VSIStatL(values.c_str(), &status) == 0 && static_cast<double>(status.st_size) >= needed)
      return dataset.release();
    dataset.reset();
    CPLError(CE_Failure, CPLE_FileIO, "it is shorter than the %.0f bytes that its header describes", needed);
    return nullptr;
  };
}

}  // namespace

void registerConfinedDrivers() {
  GDALRegister_GTiff();
  GDALRegister_COG();
  GDALRegister_VRT();
  GDALRegister_AAIGrid();
  GDALRegister_SRTMHGT();
  GDALRegister_DTED();
  GDALRegister_USGSDEM();
  GDALRegister_BMP();  // Unlike ITK, it reads 1, 4 and 16 bits a pixel, and notices a short file.
  GDALRegister_MEM();
  GDALRegister_HFA();
  GDALRegister_GSAG();
  GDALRegister_GSBG();
  GDALRegister_GS7BG();
  GDALRegister_SAGA();
  RegisterOGRGeoPackage();
  RegisterOGRGeoJSON();
  RegisterOGRShape();
  GDALRegister_PNG();  // These two for a GeoPackage's tiles, and for world files.
  GDALRegister_JPEG();
  GDALRegister_WEBP();
  GDALRegister_GIF();
  GDALRegister_BIGGIF();
  GDALRegister_Zarr();
  // The rest have no signature, and would take another format's file if they were asked first.
  GDALRegister_XYZ();
  GDALRegister_AIGrid();
  GDALRegister_ENVI();
  GDALRegister_EHdr();

  confineToLocalFiles();
  refuseGeoPackagePreludes();
  refuseShortEnviFiles();
  checkTextSourcesOfVrts();
}

}  // namespace diptych::detail
