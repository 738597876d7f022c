#include "core/io/terrain/gdal.h"

#include <cpl_http.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <cerrno>
#include <mutex>
#include <utility>

#include "core/data/text.h"
#include "core/io/storage/scratch.h"

namespace diptych {
namespace {

/// GDAL sometimes clears its own record of a failure on the way out.
thread_local std::string lastFailure;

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
}

}  // namespace

void startGdal() {
  static std::once_flag started;
  std::call_once(started, [] {
    // Nothing is printed: failures become exceptions.
    CPLSetErrorHandler([](CPLErr level, CPLErrorNum, const char* message) {
      if (level == CE_Failure) lastFailure = message;
    });
    GDALRegister_GTiff();
    GDALRegister_COG();
    GDALRegister_VRT();
    GDALRegister_AAIGrid();
    GDALRegister_SRTMHGT();
    GDALRegister_DTED();
    GDALRegister_USGSDEM();
    GDALRegister_BMP();  // Unlike ITK, it reads 1, 4 and 16 bits a pixel, and notices a short file.
    GDALRegister_MEM();
    confineToLocalFiles();
    CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "YES");
    // Each thread reads through a handle of its own, so a mosaic's handles share nothing and start no threads.
    CPLSetConfigOption("VRT_SHARED_SOURCE", "NO");
    CPLSetConfigOption("VRT_NUM_THREADS", "1");
  });
}

void limitGdalCache(std::size_t memoryBytes) {
  GDALSetCacheMax64(std::clamp<std::int64_t>(fileBudget(memoryBytes) / 2, 4 << 20, 256 << 20));
}

GdalDataset openWithGdal(const std::string& name) {
  startGdal();
  CPLErrorReset();
  return GdalDataset(GDALOpenEx(name.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY, nullptr, nullptr, nullptr));
}

std::string gdalCause() {
  // GDAL tells of a full disk only as a failure to write some strip.
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
    return std::generic_category().message(std::exchange(errno, 0));
  std::string cause = split(trimmed(*CPLGetLastErrorMsg() ? CPLGetLastErrorMsg() : lastFailure), "\n").front();
  if (cause.ends_with('.')) cause.pop_back();
  return cause;
}

GDALDataType gdalTypeOf(ValueType type) {
  constexpr std::array types{GDT_Byte,   GDT_Int8,  GDT_UInt16,  GDT_Int16,
                             GDT_UInt32, GDT_Int32, GDT_Float32, GDT_Float64};
  return types[static_cast<int>(type)];
}

Affine affineOf(const GeoTransform& transform) {
  Affine place{{{{transform[1], transform[4], 0}, {transform[2], transform[5], 0}, {0, 0, 1}}},
               {transform[0], transform[3], 0}};
  place.origin = place({0.5, 0.5, 0});
  return place;
}

GeoTransform geoTransformOf(const Affine& indexToWorld) {
  const Vec3 corner = indexToWorld({-0.5, -0.5, 0});
  const auto& axes = indexToWorld.axes;
  return {corner.x, axes[0].x, axes[1].x, corner.y, axes[0].y, axes[1].y};
}

}  // namespace diptych
