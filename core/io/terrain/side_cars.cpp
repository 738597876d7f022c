#include "core/io/terrain/side_cars.h"

#include <cpl_minixml.h>
#include <cpl_string.h>
#include <ogr_spatialref.h>

#include "core/data/text.h"
#include "core/io/storage/text_file.h"
#include "core/io/terrain/gdal_raster.h"
#include "core/io/terrain/raster_names.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

void writeWhole(const fs::path& path, const std::string& text) {
  File file(path, File::Mode::create);
  file.append(text);
  file.close();
}

}  // namespace

Crs crsBeside(const RasterFile& file, Header& header) {
  const bool zipped = file.name.starts_with("/vsizip/");
  for (const char* extension : {".prj", ".PRJ"}) {
    const fs::path path = file.path.parent_path() / (stemOf(file.path) + extension);
    constexpr std::size_t longestCrs = 1 << 16;
    const std::string packed = zipped ? headOf(fs::path(file.name).replace_extension(extension), longestCrs) : "";
    if (zipped ? packed.empty() : !fs::exists(path)) continue;
    if (!zipped) header.otherFiles.push_back(path);
    startGdal();
    CPLStringList lines;
    const std::string text = zipped ? packed : readShortTextFile(path);
    for (const std::string_view line : linesOf(text)) {
      if (!trimmed(line).empty()) lines.AddString(trimmed(line).c_str());
    }
    OGRSpatialReference reference;
    if (!lines.empty() && reference.importFromESRI(lines.List()) == OGRERR_NONE)
      return crsOf(OGRSpatialReference::ToHandle(&reference));
    header.warnings.add(
        {path, "holds no CRS that can be read, so none is used.", {"Pass --crs.", Remedy::Setting::crs}});
  }
  return {};
}

std::vector<std::string> placeFilesOf(const fs::path& picture) {
  std::vector<std::string> names = worldFileExtensions(picture);
  for (std::string& name : names) name.insert(0, stemOf(picture));
  names.push_back(picture.filename().string() + ".aux.xml");
  return names;
}

std::optional<Description> placeBeside(const fs::path& picture, Header& header) {
  std::vector<fs::path> found;
  for (const std::string& name : placeFilesOf(picture)) {
    const fs::path path = picture.parent_path() / name;
    const fs::path inCapitals = fs::path(path).replace_extension(CPLString(path.extension()).toupper().c_str());
    std::error_code ignored;
    if (fs::exists(path, ignored) || fs::exists(inCapitals, ignored))
      found.push_back(fs::exists(path) ? path : inCapitals);
  }
  if (found.empty()) return std::nullopt;

  const GdalRaster raster(fs::absolute(picture), picture, true);
  header.warnings.append(raster.warnings());
  header.otherFiles.insert(header.otherFiles.end(), found.begin(), found.end());
  if (raster.description().grid.space != Space::ground) {
    if (extensionOf(found.front()) != ".xml")
      header.warnings.add({found.front(), "lacks the six numbers of a world file, so it is not used."});
    return std::nullopt;
  }
  Grid& grid = header.description.grid = raster.description().grid;
  if (grid.crs.wkt.empty()) grid.crs = crsBeside({picture, picture, picture}, header);
  return raster.description();
}

void writePlaceBeside(const fs::path& picture, const Description& description) {
  const Affine& place = description.grid.indexToWorld;
  std::string lines;
  for (const Vec3 pair : {place.axes[0], place.axes[1], place.origin})
    lines += toText(pair.x) + "\n" + toText(pair.y) + "\n";
  const std::vector<std::string> names = placeFilesOf(picture);
  writeWhole(picture.parent_path() / names.front(), lines);

  const CPLXMLTreeCloser notes(CPLCreateXMLNode(nullptr, CXT_Element, "PAMDataset"));
  if (!description.grid.crs.wkt.empty())
    CPLCreateXMLElementAndValue(notes.get(), "SRS", description.grid.crs.wkt.c_str());
  for (int band = 1; band <= description.channels && description.encoding.hasNodata; ++band) {
    CPLXMLNode* element = CPLCreateXMLNode(notes.get(), CXT_Element, "PAMRasterBand");
    CPLAddXMLAttributeAndValue(element, "band", std::to_string(band).c_str());
    CPLCreateXMLElementAndValue(element, "NoDataValue", toText(description.encoding.nodata).c_str());
  }
  if (!notes->psChild) return;
  const std::unique_ptr<char, VSIFreeReleaser> text(CPLSerializeXMLTree(notes.get()));
  writeWhole(picture.parent_path() / names.back(), text.get());
}

}  // namespace diptych::detail
