#include "core/io/terrain/raster_checks.h"

#include <algorithm>
#include <cstring>

#include "core/io/pictures/exif.h"
#include "core/io/storage/file.h"
#include "core/io/terrain/text_grids.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

/// Walks the blocks of a GIF to its trailer.
int framesOfGif(std::string_view bytes, const fs::path& path) {
  const auto byteAt = [&](std::size_t at) -> unsigned {
    if (at >= bytes.size()) throw cutShortError(path);
    return static_cast<unsigned char>(bytes[at]);
  };
  const auto paletteBytes = [](unsigned flags) { return flags & 0x80 ? 3U << ((flags & 7) + 1) : 0; };
  constexpr std::size_t screenBytes = 13, frameBytes = 10;
  int frames = 0;
  // Some writers leave out the trailer.
  for (std::size_t at = screenBytes + paletteBytes(byteAt(10)); at != bytes.size() && byteAt(at) != ';'; ++at) {
    const bool isFrame = byteAt(at) == ',';
    if (!isFrame && byteAt(at) != '!') break;
    frames += isFrame;
    at += isFrame ? frameBytes + paletteBytes(byteAt(at + frameBytes - 1)) + 1 : 2;
    while (byteAt(at) > 0) at += byteAt(at) + 1;
  }
  return frames;
}

/// Throws for a WebP that GDAL opens but cannot decode.
int orientationOfWebp(std::string_view bytes, const fs::path& path) {
  const auto lengthAt = [&](std::size_t at) {
    std::uint32_t length = 0;
    bytes.copy(reinterpret_cast<char*>(&length), sizeof length, at + 4);
    return std::size_t{length};
  };
  if (lengthAt(0) + 8 > bytes.size()) throw cutShortError(path);
  for (std::size_t at = 12; at + 8 <= bytes.size(); at += 8 + (lengthAt(at) + 1) / 2 * 2) {
    if (bytes.substr(at, 4) == "ANIM")
      throw fileError(path, "is an animated WebP, which Diptych does not read.",
                      {"Save its frames with: anim_dump FILE"});
    if (bytes.substr(at, 4) != "EXIF") continue;
    const std::string exif(bytes.substr(at + 8, lengthAt(at)));
    return exifOrientation(exif.starts_with("Exif") ? exif : std::string("Exif\0\0", 6) + exif);
  }
  return 1;
}

}  // namespace

Warnings checkWhatGdalSkips(const GdalRaster& raster, const RasterFile& file, std::size_t memoryBytes) {
  const std::string& driver = raster.driver();
  Warnings warnings = checkTextGrid(driver, file, memoryBytes);
  if (driver == "XYZ" && raster.description().encoding.hasNodata)
    warnings.add({file.path, "lists no height for some cells, which are nodata. If it should, it is cut short."});
  if (driver == "GIF" || driver == "BIGGIF") {
    const Unpacked gif(file, memoryBytes);
    std::array<std::uint16_t, 2> screen{};
    gif.bytes().copy(reinterpret_cast<char*>(screen.data()), sizeof screen, std::strlen("GIF89a"));
    if (const auto& size = raster.description().grid.size; size[0] < screen[0] || size[1] < screen[1])
      warnings.add({file.path, "has a first frame that is smaller than the picture, and is read without its margins."});
    if (const int frames = framesOfGif(gif.bytes(), file.path); frames > 1) {
      warnings.add({file.path,
                    "is an animation of " + std::to_string(frames) + " frames, and only the first is read.",
                    {"Save the frames as pictures of their own."}});
    }
  }
  if (driver == "WEBP" && orientationOfWebp(Unpacked(file, memoryBytes).bytes(), file.path) > 1)
    warnings.add({file.path, "has an EXIF orientation, but is read as it is stored."});
  return warnings;
}

}  // namespace diptych::detail
