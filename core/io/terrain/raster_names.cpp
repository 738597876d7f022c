#include "core/io/terrain/raster_names.h"

#include <algorithm>
#include <array>
#include <set>

#include "core/data/text.h"
#include "core/io/storage/file.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

constexpr auto selfDescribing = std::to_array<const char*>(
    {".tif", ".tiff", ".asc", ".hgt", ".dem", ".dt0", ".dt1", ".dt2", ".img", ".xyz", ".grd", ".gpkg", ".sdat"});
constexpr auto withHeader =
    std::to_array<const char*>({".bil", ".flt", ".bsq", ".bip", ".img", ".dat", ".raw", ".bin", ".envi", ""});
constexpr auto pictures = std::to_array<const char*>({".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp"});

}  // namespace

std::vector<fs::path> rastersAmong(const std::vector<fs::path>& files) {
  std::set<std::string> names;
  for (const fs::path& file : files) names.insert(lowercase(file));
  const auto isRaster = [&](const fs::path& file) {
    const auto isBeside = [&](const std::string& extension) {
      return names.contains(lowercase(fs::path(file).replace_extension(extension)));
    };
    const std::string extension = extensionOf(file);
    const auto isIn = [&](const auto& extensions) { return std::ranges::count(extensions, extension) > 0; };
    if (!file.has_filename()) return false;
    if (lowercase(file.filename()) == "hdr.adf") return true;
    if (extension.ends_with(".gz")) return std::ranges::count(selfDescribing, extensionOf(file.stem())) > 0;
    if (isIn(pictures)) return std::ranges::any_of(worldFileExtensions(file), isBeside);
    if (extension == ".bil" || extension == ".flt") return true;  // Without its header it is refused, not left out.
    return isIn(selfDescribing) || (isIn(withHeader) && (isBeside(".hdr") || isBeside(extension + ".hdr")));
  };
  std::vector<fs::path> rasters;
  std::ranges::copy_if(files, std::back_inserter(rasters), isRaster);
  const auto isPicture = [](const fs::path& file) { return std::ranges::count(pictures, extensionOf(file)) > 0; };
  if (!std::ranges::all_of(rasters, isPicture)) std::erase_if(rasters, isPicture);  // They are previews.
  return rasters;
}

fs::path valuesDescribedBy(const fs::path& file) {
  if (extensionOf(file) == ".sgrd") return fs::path(file).replace_extension(".sdat");
  if (extensionOf(file) != ".hdr") return file;
  for (const char* extension : withHeader) {
    if (fs::path values = fs::path(file).replace_extension().concat(extension); fs::is_regular_file(values))
      return values;
  }
  throw fileError(file, "is a header, and the file of its values is not beside it.", {"Name that file."});
}

bool hasEnviHeader(const fs::path& file) {
  const auto isHeader = [](const fs::path& header) {
    return fs::is_regular_file(header) && File(header).head(4) == "ENVI";
  };
  return std::ranges::count(withHeader, extensionOf(file)) > 0 &&
         (isHeader(fs::path(file).replace_extension(".hdr")) || isHeader(fs::path(file).concat(".hdr")));
}

std::vector<std::string> worldFileExtensions(const fs::path& picture) {
  const std::string own = extensionOf(picture);
  if (own.size() < 3) return {".wld"};
  return {{'.', own[1], own.back(), 'w'}, own + "w", ".wld"};
}

}  // namespace diptych::detail
