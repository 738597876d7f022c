#include "core/io/terrain/gdal.h"

#include <cpl_conv.h>
#include <dlfcn.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <utility>

#include "core/data/text.h"
#include "core/io/storage/scratch.h"
#include "core/io/terrain/gdal_drivers.h"

namespace diptych {
namespace {

/// GDAL sometimes clears its own record of a failure on the way out.
thread_local std::string lastFailure;
thread_local std::string firstLoss;

std::string firstSentenceOf(std::string_view message) {
  std::string sentence = split(trimmed(message), "\n").front();
  if (sentence.ends_with('.')) sentence.pop_back();
  return sentence;
}

/// Nothing is printed: failures become exceptions.
void record(CPLErr level, CPLErrorNum /*number*/, const char* message) {
  const auto says = [&](const char* words) { return std::strstr(message, words) != nullptr; };
  if (level == CE_Failure) lastFailure = message;
  // Of a tag or a file of tiles that is missing, GDAL only warns.
  const bool lost =
      level == CE_Failure || (level == CE_Warning && (says("IO error") || says("Failed to open") || says("corrupt")));
  if (lost && firstLoss.empty()) firstLoss = firstSentenceOf(message);
}

/// PROJ_DATA often names another program's database, which would change or lose every CRS.
void useOwnProjData() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&GDALVersionInfo), &library) == 0) return;
  const std::filesystem::path folder = std::filesystem::path(library.dli_fname).parent_path() / "../share/proj";
  if (std::error_code ignored; !exists(folder / "proj.db", ignored)) return;
  OSRSetPROJSearchPaths(std::array<const char*, 2>{folder.c_str(), nullptr}.data());
}

}  // namespace

void startGdal() {
  static std::once_flag started;
  std::call_once(started, [] {
    CPLSetErrorHandler(record);
    useOwnProjData();
    detail::registerConfinedDrivers();
    CPLSetConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");
    // Listing a large folder for each of its tiles would take quadratic time.
    CPLSetConfigOption("GDAL_READDIR_LIMIT_ON_OPEN", "200");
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
  return firstSentenceOf(*CPLGetLastErrorMsg() ? CPLGetLastErrorMsg() : lastFailure);
}

std::string detail::takeGdalLoss() { return std::exchange(firstLoss, {}); }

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
