#pragma once

#include <tiffio.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/data/description.h"

namespace diptych::detail {

/// How the values of a page are stored. Pages of one stack agree in it.
struct PageForm {
  std::uint32_t width = 0, height = 0;
  std::uint16_t samples = 1, bits = 8, format = SAMPLEFORMAT_UINT, photometric = PHOTOMETRIC_MINISBLACK;
  std::uint16_t orientation = ORIENTATION_TOPLEFT;
  bool hasAlpha = false, premultiplied = false;
  bool colourPalette = false;   ///< It has a palette that is not all grey.
  bool needsRendering = false;  ///< Its colours are neither grey nor RGB, and libtiff makes them so.

  auto operator<=>(const PageForm&) const = default;
};

struct TiffPage {
  std::uint64_t directory = 0;  ///< Its offset, by which a page is found without walking those before it.
  PageForm form;
  std::uint32_t chunkWidth = 1, chunkHeight = 1;  ///< Of a tile or a strip.
  std::uint64_t plainValuesAt = 0;  ///< Where the values start, if they are uncompressed whole bytes in one run.
  bool isPreview = false, isMask = false;
};

/// What the first page says about a whole file.
struct TiffTags {
  std::string description;
  double xResolution = 1, yResolution = 1;  ///< Cells to a unit.
  std::uint16_t resolutionUnit = RESUNIT_NONE;
  std::map<std::uint32_t, std::uint32_t> otherCounts;  ///< The number of values in each tag that libtiff does not know.
};

/// Null on failure. libtiff prints nothing about this file.
TIFF* openTiffToWrite(const std::filesystem::path& path, const char* mode);

/// An open TIFF, for one thread. libtiff's complaints become exceptions.
class TiffFile {
 public:
  explicit TiffFile(std::filesystem::path path);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile();

  static bool isOne(const std::filesystem::path& path);

  TIFF* get() const { return tiff_; }
  const std::filesystem::path& path() const { return path_; }
  /// Walks the first pages of a newly opened file. Throws if one reaches beyond its end.
  std::vector<TiffPage> pages(std::size_t most = SIZE_MAX);
  /// Known once `pages` has been called.
  const TiffTags& tags() const { return tags_; }
  void goTo(std::uint64_t directory);
  void check(bool succeeded) const;

 private:
  void open();
  TiffPage currentPage() const;
  void readTags();

  std::filesystem::path path_;
  std::string complaint_;
  TIFF* tiff_ = nullptr;
  TiffTags tags_;
};

}  // namespace diptych::detail
