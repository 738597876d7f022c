#pragma once

#include "core/io/microscopy/tiff_file.h"

namespace diptych::detail {

/// What the numbers in a page stand for.
enum class PageMeaning {
  shades,          ///< A palette, one bit and white-is-zero all become what is seen.
  numbers,         ///< They are the values, and a palette is for display.
  signedByOffset,  ///< ImageJ's signed 16 bits: 32768 is zero.
};

/// Size, channels and type of one page. Throws if it cannot be read.
Description describePage(const PageForm& form, PageMeaning meaning, const std::filesystem::path& path);

/// Fills a dense array of a region's x and y. With `planesOn`, it is of the plane that many on from the page's own,
/// in a file whose further planes have no pages.
void readPage(TiffFile& file, const TiffPage& page, std::int64_t planesOn, PageMeaning meaning, const Region& region,
              std::byte* values);

}  // namespace diptych::detail
