#include "core/io/terrain/unread_formats.h"

#include <algorithm>

#include "core/io/open.h"
#include "core/io/storage/file.h"
#include "core/io/terrain/gdal.h"
#include "core/io/terrain/packed_files.h"

namespace diptych::detail {
namespace {

Error needsConverting(const std::filesystem::path& path, const std::string& what, const std::string& command) {
  return fileError(path, "is " + what + ", which Diptych does not read.", {"Convert it with: " + command});
}

/// How GDAL's drivers say that a file is sound, and holds what they cannot take for a raster.
bool isBeyondGdal(const std::string& cause) {
  return std::ranges::any_of(
      std::array{"Ungridded", "Couldn't determine", "not support", "nsupported", "missing codec"},
      [&](const char* words) { return cause.find(words) != std::string::npos; });
}

}  // namespace

Error netCdfError(const std::filesystem::path& path) {
  return needsConverting(path, "a netCDF file", "gdal_translate NETCDF:FILE:VARIABLE out.tif");
}

Error whyNotOpened(const std::string& name, const std::filesystem::path& path) {
  const bool failed = CPLGetLastErrorType() == CE_Failure;
  const std::string cause = gdalCause();
  const std::string head = headOf(name, 32);
  const std::string extension = extensionOf(path);
  if (head.starts_with("CDF") || (head.starts_with("\x89HDF") && extension.starts_with(".nc")))
    return netCdfError(path);
  if (head.starts_with("LASF")) {
    return needsConverting(path, "a LAS point cloud", "pdal translate FILE out.tif --writers.gdal.resolution=1");
  }
  if (head.starts_with("GRIB")) return needsConverting(path, "a GRIB file", "gdal_translate FILE out.tif");
  if (failed && isBeyondGdal(cause)) {
    const bool points = extension.starts_with(".xyz");
    return fileError(path, (points ? "holds points that form no grid (" : "cannot be read (") + cause + ").",
                     {points ? "Grid them with gdal_grid." : "Save it in another form."});
  }
  if (failed) return cutShortError(path, cause);
  if (head.starts_with("SQLite format 3")) return fileError(path, "holds no raster.");
  if (extension.starts_with(".hgt"))
    return fileError(path, "is cut short, or not named for its place as N44W072.hgt is.");
  if (extension == ".bil" || extension == ".flt" || extension == ".bsq" || extension == ".bip" || extension == ".sdat")
    return fileError(path, "needs a whole header beside it: a " + std::string(extension == ".sdat" ? ".sgrd" : ".hdr") +
                               " of the same name.");
  if (hasReadableExtension(path))
    return fileError(path, "is in no format that can be read: it is cut short, or not what its name says.");
  if (extension == ".par") return needsConverting(path, "Philips' PAR/REC", "dcm2niix FILE");
  if (extension.ends_with(".gz"))
    return fileError(path, "is in no format that can be read while it is gzipped.", {"Unpack it with gunzip."});
  return fileError(path, "is in no format that can be read.", {"Convert it to TIFF, NIfTI or NRRD."});
}

}  // namespace diptych::detail
