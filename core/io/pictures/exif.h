#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace diptych {

/// From 1, upright, to 8. Anything but a JPEG's EXIF segment with a valid orientation gives 1.
int exifOrientation(std::string_view segment);

/// True if the stored rows are the upright picture's columns.
inline bool isTransposed(int orientation) { return orientation >= 5; }

/// Copies a stored picture of this size so that it stands upright.
void turnUpright(int orientation, const std::byte* stored, std::int64_t width, std::int64_t height, int cellBytes,
                 std::byte* upright);

}  // namespace diptych
