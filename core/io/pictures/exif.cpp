#include "core/io/pictures/exif.h"

#include <cstring>

namespace diptych {

int exifOrientation(std::string_view segment) {
  constexpr std::string_view mark("Exif\0\0", 6);
  constexpr std::size_t orientationTag = 0x112;
  if (!segment.starts_with(mark)) return 1;
  const std::string_view tiff = segment.substr(mark.size());
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < bytes && at + bytes <= tiff.size(); ++i) {
      value = value << 8 | static_cast<unsigned char>(tiff[tiff[0] == 'M' ? at + i : at + bytes - 1 - i]);
    }
    return value;
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0; i < number(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + 12 * i;
    const std::size_t value = number(entry + 8, 2);
    if (number(entry, 2) == orientationTag && value >= 1 && value <= 8) return static_cast<int>(value);
  }
  return 1;
}

void turnUpright(int orientation, const std::byte* stored, std::int64_t width, std::int64_t height, int cellBytes,
                 std::byte* upright) {
  const bool columnsReversed = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool rowsReversed = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  for (std::int64_t row = 0; row < height; ++row) {
    for (std::int64_t column = 0; column < width; ++column) {
      const std::int64_t i = columnsReversed ? width - 1 - column : column;
      const std::int64_t j = rowsReversed ? height - 1 - row : row;
      const std::int64_t target = isTransposed(orientation) ? i * height + j : j * width + i;
      std::memcpy(upright + target * cellBytes, stored + (row * width + column) * cellBytes, cellBytes);
    }
  }
}

}  // namespace diptych
