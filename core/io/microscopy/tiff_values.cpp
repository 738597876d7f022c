#include "core/io/microscopy/tiff_values.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/io/storage/raw_array.h"

namespace diptych::detail {
namespace {

/// Once unpacked to whole bytes.
StoredType storedTypeOf(const PageForm& form) {
  const char kind = form.format == SAMPLEFORMAT_IEEEFP ? 'f' : form.format == SAMPLEFORMAT_INT ? 'i' : 'u';
  return {kind, static_cast<int>(std::bit_ceil((form.bits + 7U) / 8))};
}

bool isPacked(const PageForm& form) { return form.bits != 8 * storedTypeOf(form).bytes; }

bool usesPalette(const PageForm& form, PageMeaning meaning) {
  return meaning == PageMeaning::shades && form.photometric == PHOTOMETRIC_PALETTE && form.bits <= 8;
}

Description storedPlane(const PageForm& form, std::int64_t width, std::int64_t height, int samples) {
  return {
      .grid = {.size = {width, height, 1}}, .channels = samples, .encoding = {.type = *storedTypeOf(form).valueType()}};
}

/// Values of any number of bits, in rows that start at whole bytes.
std::vector<std::byte> unpacked(const std::vector<std::byte>& packed, const PageForm& form, std::int64_t perRow,
                                std::int64_t rows) {
  const int bytes = storedTypeOf(form).bytes;
  std::vector<std::byte> values(perRow * rows * bytes);
  for (std::int64_t i = 0; i < perRow * rows; ++i) {
    const std::int64_t first = i / perRow * divideUp(perRow * form.bits, 8) * 8 + i % perRow * form.bits;
    std::uint32_t value = 0;
    for (std::int64_t bit = first; bit < first + form.bits; ++bit) {
      value = value << 1 | (std::to_integer<unsigned>(packed[bit / 8]) >> (7 - bit % 8) & 1);
    }
    std::memcpy(&values[i * bytes], &value, bytes);
  }
  return values;
}

/// One strip or tile, with its values in the type that they are read as.
std::vector<std::byte> readChunk(TiffFile& file, const TiffPage& page, const Region& chunk, int sample, int samples) {
  TIFF* tiff = file.get();
  const std::int64_t perRow = chunk.size(xAxis) * samples, rows = chunk.size(yAxis);
  std::vector<std::byte> bytes(divideUp(perRow * page.form.bits, 8) * rows);
  const auto x = static_cast<std::uint32_t>(chunk.begin[xAxis]), y = static_cast<std::uint32_t>(chunk.begin[yAxis]);
  file.check(std::ssize(bytes) ==
             (TIFFIsTiled(tiff) != 0
                  ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, sample), bytes.data(), std::ssize(bytes))
                  : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, sample), bytes.data(), std::ssize(bytes))));
  if (isPacked(page.form)) return unpacked(bytes, page.form, perRow, rows);
  const Description plane = storedPlane(page.form, chunk.size(xAxis), rows, samples);
  const RawLayout layout(plane, storedTypeOf(page.form), 0, {channelAxis, xAxis, yAxis});
  if (layout.isNative()) return bytes;
  std::vector<std::byte> values(plane.whole().cells() * plane.cellBytes());
  readRaw(bytes.data(), file.path(), layout, plane.whole(), values.data());
  return values;
}

void readChunks(TiffFile& file, const TiffPage& page, const Region& region, std::byte* values) {
  const PageForm& form = page.form;
  std::uint16_t planar = PLANARCONFIG_CONTIG, compression = COMPRESSION_NONE;
  TIFFGetField(file.get(), TIFFTAG_PLANARCONFIG, &planar);
  TIFFGetField(file.get(), TIFFTAG_COMPRESSION, &compression);
  if (compression == COMPRESSION_JPEG) TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  const int together = planar == PLANARCONFIG_CONTIG ? form.samples : 1;
  const std::size_t valueBytes = bytesOf(*storedTypeOf(form).valueType());
  const std::int64_t width = page.chunkWidth, height = page.chunkHeight;
  for (std::int64_t y = region.begin[yAxis] / height * height; y < region.end[yAxis]; y += height) {
    for (std::int64_t x = region.begin[xAxis] / width * width; x < region.end[xAxis]; x += width) {
      const Region chunk =
          region.with(xAxis, x, x + width).with(yAxis, y, std::min<std::int64_t>(y + height, form.height));
      const Region part = intersection(chunk, region);
      if (together == form.samples) {
        copyCells(part, valueBytes * together, readChunk(file, page, chunk, 0, together).data(), chunk, values, region);
        continue;
      }
      for (int sample = 0; sample < form.samples; ++sample) {
        const std::vector<std::byte> plane = readChunk(file, page, chunk, sample, 1);
        for (Index at = part.begin; at[yAxis] < part.end[yAxis]; ++at[yAxis]) {
          for (at[xAxis] = part.begin[xAxis]; at[xAxis] < part.end[xAxis]; ++at[xAxis]) {
            std::memcpy(values + (region.offsetOf(at) * form.samples + sample) * valueBytes,
                        &plane[chunk.offsetOf(at) * valueBytes], valueBytes);
          }
        }
      }
    }
  }
}

void readPlaneOn(const TiffFile& file, const TiffPage& page, std::int64_t planesOn, const Region& region,
                 std::byte* values) {
  const PageForm& form = page.form;
  StoredType type = storedTypeOf(form);
  type.bigEndian = TIFFIsBigEndian(file.get()) != 0;
  const Description plane = storedPlane(form, form.width, form.height, form.samples);
  const std::int64_t start = page.plainValuesAt + planesOn * plane.whole().cells() * form.samples * type.bytes;
  readRaw(File(file.path()), {plane, type, start, {channelAxis, xAxis, yAxis}}, region, values);
}

void render(TiffFile& file, const PageForm& form, const Region& region, std::byte* values) {
  std::vector<std::uint32_t> colours(std::size_t{form.width} * form.height);
  file.check(TIFFReadRGBAImageOriented(file.get(), form.width, form.height, colours.data(), form.orientation, 1) != 0);
  for (std::int64_t y = region.begin[yAxis]; y < region.end[yAxis]; ++y) {
    for (std::int64_t x = region.begin[xAxis]; x < region.end[xAxis]; ++x, values += 3)
      std::memcpy(values, &colours[y * form.width + x], 3);
  }
}

/// In place, from the end, since the colours take more room than their indices.
void lookUpColours(TIFF* tiff, const PageForm& form, std::int64_t cells, std::byte* values) {
  std::array<std::uint16_t*, 3> tables{};
  TIFFGetField(tiff, TIFFTAG_COLORMAP, &tables[0], &tables[1], &tables[2]);
  // Old programs wrote 8-bit colours there.
  const auto isWide = [&](const std::uint16_t* table) {
    return *std::max_element(table, table + (1 << form.bits)) > 255;
  };
  const int shift = std::ranges::any_of(tables, isWide) ? 8 : 0, channels = form.colourPalette ? 3 : 1;
  for (std::int64_t cell = cells; cell-- > 0;) {
    const int index = std::to_integer<int>(values[cell]);
    for (int i = 0; i < channels; ++i) values[cell * channels + i] = static_cast<std::byte>(tables[i][index] >> shift);
  }
}

void makeShades(const PageForm& form, std::int64_t cells, std::byte* values) {
  const bool inverts = form.photometric == PHOTOMETRIC_MINISWHITE;
  if (form.format != SAMPLEFORMAT_UINT || form.bits > 32 || (!inverts && form.bits > 1)) return;
  const std::int64_t white = (std::int64_t{1} << form.bits) - 1, gain = form.bits == 1 ? 255 : 1;
  withType(*storedTypeOf(form).valueType(), [&]<class T>(T) {
    for (std::int64_t i = 0; i < cells * form.samples; ++i) {
      T& value = reinterpret_cast<T*>(values)[i];
      const bool isAlpha = form.hasAlpha && i % form.samples == form.samples - 1;
      value = static_cast<T>(gain * (inverts && !isAlpha ? white - value : value));
    }
  });
}

}  // namespace

Description describePage(const PageForm& form, PageMeaning meaning, const std::filesystem::path& path) {
  const bool isReal = form.format >= SAMPLEFORMAT_UINT && form.format <= SAMPLEFORMAT_IEEEFP;
  if (!isReal) throw fileError(path, "holds complex numbers.", {"Save one part of them."});
  if (form.bits == 0 || !storedTypeOf(form).valueType() ||
      (isPacked(form) && (form.format != SAMPLEFORMAT_UINT || form.bits > 16))) {
    throw fileError(path, "has values of " + std::to_string(form.bits) + " bits, which cannot be read.",
                    {"Save it with 8, 16 or 32."});
  }
  Description page = storedPlane(form, form.width, form.height, form.samples);
  page.hasAlpha = form.hasAlpha && !form.needsRendering;
  if (form.needsRendering || (usesPalette(form, meaning) && form.colourPalette)) page.channels = 3;
  if (usesPalette(form, meaning) && form.samples > 1)
    throw fileError(path, "has a palette and further channels.", {"Save it as RGB."});
  if (meaning == PageMeaning::signedByOffset) page.encoding.type = ValueType::int16;
  return page;
}

void readPage(TiffFile& file, const TiffPage& page, std::int64_t planesOn, PageMeaning meaning, const Region& region,
              std::byte* values) {
  const PageForm& form = page.form;
  const Region plane =
      Region{}.with(xAxis, region.begin[xAxis], region.end[xAxis]).with(yAxis, region.begin[yAxis], region.end[yAxis]);
  file.goTo(page.directory);
  if (form.needsRendering) return render(file, form, plane, values);
  planesOn > 0 ? readPlaneOn(file, page, planesOn, plane, values) : readChunks(file, page, plane, values);
  if (usesPalette(form, meaning)) {
    lookUpColours(file.get(), form, plane.cells(), values);
  } else if (meaning == PageMeaning::shades) {
    makeShades(form, plane.cells(), values);
  } else if (meaning == PageMeaning::signedByOffset) {
    for (std::int64_t i = 0; i < plane.cells() * form.samples; ++i) values[2 * i + 1] ^= std::byte{0x80};
  }
}

}  // namespace diptych::detail
