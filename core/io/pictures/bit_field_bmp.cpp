#include <bit>
#include <cstring>

#include "core/io/image_reader.h"
#include "core/io/pictures/plain_pictures.h"

namespace diptych::detail {
namespace {

#pragma pack(push, 1)
/// The file's header, and the start of BITMAPV4HEADER. Older files have the masks in the same place.
struct BmpHeader {
  std::array<char, 2> mark;
  std::uint32_t fileBytes, reserved, firstRowOffset, headerBytes;
  std::int32_t width, height;  ///< A positive height puts the bottom row first.
  std::uint16_t planes, bits;
  std::uint32_t compression;
  std::array<char, 20> sizeResolutionAndPalette;
  std::uint32_t red, green, blue, alpha;
};
#pragma pack(pop)

constexpr std::uint32_t bitFields = 3, alphaBitFields = 6, headerBytesWithAlpha = 56;

BmpHeader headerOf(const File& file) {
  BmpHeader header{};
  file.head(sizeof header).copy(reinterpret_cast<char*>(&header), sizeof header);
  if (header.headerBytes < headerBytesWithAlpha && header.compression != alphaBitFields) header.alpha = 0;
  return header;
}

std::byte levelOf(std::uint32_t pixel, std::uint32_t mask) {
  if (mask == 0) return {};
  const std::uint64_t largest = mask >> std::countr_zero(mask), level = (pixel & mask) >> std::countr_zero(mask);
  return static_cast<std::byte>((255 * level + largest / 2) / largest);
}

class BitFieldBmpReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    const File file(path());
    const std::array masks{bmp_.red, bmp_.green, bmp_.blue, bmp_.alpha};
    std::vector<std::byte> row(rowBytes());
    for (std::int64_t y = 0; y < region.size(yAxis); ++y) {
      throwIfStopped(stop);
      file.read(bmp_.firstRowOffset + (bmp_.height > 0 ? bmp_.height - 1 - y : y) * rowBytes(), row.data(), row.size());
      for (std::int64_t x = 0; x < bmp_.width; ++x) {
        std::uint32_t pixel = 0;
        std::memcpy(&pixel, &row[x * bmp_.bits / 8], bmp_.bits / 8);
        for (int channel = 0; channel < description().channels; ++channel) *values++ = levelOf(pixel, masks[channel]);
      }
    }
  }

 private:
  std::int64_t rowBytes() const { return divideUp(std::int64_t{bmp_.width} * bmp_.bits, 32) * 4; }

  Header readHeader() override {
    if (!hasBitFields(path())) throw fileError(path(), "is not a BMP file with bit fields.");
    const File file(path());
    bmp_ = headerOf(file);
    const Description data{.grid = {.size = {bmp_.width, std::abs(std::int64_t{bmp_.height}), 1}},
                           .channels = bmp_.alpha != 0 ? 4 : 3,
                           .hasAlpha = bmp_.alpha != 0,
                           .encoding = {.type = ValueType::uint8}};
    checkDescription(data, path());
    file.requireSize(bmp_.firstRowOffset + 1.0 * rowBytes() * data.grid.size[1]);
    return {.description = data};
  }

  BmpHeader bmp_{};
};

}  // namespace

bool hasBitFields(const std::filesystem::path& path) {
  constexpr std::uint32_t headerBytesWithCompression = 40;
  const BmpHeader header = headerOf(File(path));
  return header.mark == std::array{'B', 'M'} && header.headerBytes >= headerBytesWithCompression &&
         (header.compression == bitFields || header.compression == alphaBitFields) &&
         (header.bits == 32 || (header.bits == 16 && header.alpha != 0));
}

ReaderHandle newBitFieldBmpReader() { return makeImageIO<BitFieldBmpReader>(); }

}  // namespace diptych::detail
