#include "core/io/terrain/text_grids.h"

#include <cpl_string.h>
#include <gdal_priv.h>

#include <algorithm>

#include "core/data/text.h"
#include "core/io/image_reader.h"
#include "core/io/storage/file.h"
#include "core/io/terrain/raster_reader.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

/// GDAL cannot tell a last number from the start of one.
void checkNumbers(std::string_view text, const fs::path& path, Warnings& warnings) {
  const auto isWord = [](char letter) {
    return std::isalpha(static_cast<unsigned char>(letter)) && (letter | ' ') != 'e';
  };
  bool pastHeading = false;
  std::int64_t number = 1;
  for (std::size_t start = 0; start < text.size(); ++number) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    start += line.size() + 1;
    if (std::ranges::none_of(line, isWord)) {
      pastHeading |= line.find_first_of("0123456789") != std::string_view::npos && !line.starts_with('/');
    } else if (pastHeading) {
      throw fileError(path, "has a word in line " + std::to_string(number) + ": '" + trimmed(line.substr(0, 60)) + "'.",
                      {"Put numbers there."});
    }
  }
  if (text.back() > ' ') warnings.add({path, "has no line end after its last value, which may be cut short."});
}

/// GDAL heeds a heading only if it knows all three names, and otherwise takes the first column for x.
void checkHeading(std::string_view text, const fs::path& path) {
  const std::string line = lowercase(std::string(text.substr(0, text.find('\n'))));
  const CPLStringList names(CSLTokenizeString2(line.c_str(), " ,;\t\r", CSLT_HONOURSTRINGS));
  const auto isNorth = [](std::string_view name) {
    return name == "y" || name.starts_with("lat") || name.starts_with("north");
  };
  const auto isHeight = [](std::string_view name) {
    return name == "z" || name == "height" || name.starts_with("alt");
  };
  if (names.empty() || !isNorth(names[0]) || std::any_of(names.begin(), names.end(), isHeight)) return;
  throw fileError(path, "has '" + std::string(names[0]).substr(0, 40) + "' as its first column, and no column z.",
                  {"Name the columns y, x and z."});
}

void checkSource(const std::string& driver, const RasterFile& file) {
  if (driver != "AAIGrid") {
    checkTextGrid(driver, file, 0);
    return;
  }
  const Dataset grid = datasetOver(newAsciiGridReader(file), file.path, {});
  std::vector<std::byte> cell(grid.description.cellBytes());
  grid.source->read({}, cell.data(), {});
}

template <std::size_t number>
void checkSourcesOf() {
  constexpr const char* name = std::array{"AAIGrid", "XYZ", "GSAG"}[number];
  GDALDriver& driver = *GetGDALDriverManager()->GetDriverByName(name);
  static const auto open = driver.pfnOpen;
  driver.pfnOpen = [](GDALOpenInfo* file) -> GDALDataset* {
    std::unique_ptr<GDALDataset> dataset(open(file));
    // A VRT opens its sources with this flag, and `openWithGdal` does not.
    if (!dataset || (file->nOpenFlags & GDAL_OF_VERBOSE_ERROR) == 0) return dataset.release();
    try {
      checkSource(name, {file->pszFilename, file->pszFilename, file->pszFilename});
      return dataset.release();
    } catch (const std::exception& error) {
      dataset.reset();
      CPLError(CE_Failure, CPLE_AppDefined, "%s", error.what());
      return nullptr;
    }
  };
}

}  // namespace

Warnings checkTextGrid(const std::string& driver, const RasterFile& file, std::size_t memoryBytes) {
  if (driver != "XYZ" && driver != "GSAG") return {};
  const Unpacked text(file, memoryBytes);
  Warnings warnings;
  checkHeading(text.bytes(), file.path);
  checkNumbers(text.bytes(), file.path, warnings);
  return warnings;
}

void checkTextSourcesOfVrts() {
  checkSourcesOf<0>();
  checkSourcesOf<1>();
  checkSourcesOf<2>();
}

}  // namespace diptych::detail
