#pragma once

#include "core/io/dicom/pixels.h"

// Compressed frames, through GDCM's codecs.
namespace diptych::detail::dicom {

/// One frame's interleaved samples, of `pixels.type()`.
std::string decompress(const std::string& packed, const Pixels& pixels, const std::filesystem::path& path);

/// Whether those are luma and chroma, where the codestream settles it.
std::optional<bool> decompressesToYbr(std::string_view packed, Compression compression);

/// The precision that a codestream states, or 0.
int jpeg2000Bits(std::string_view packed);

}  // namespace diptych::detail::dicom
