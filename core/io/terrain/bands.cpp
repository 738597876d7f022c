#include "core/io/terrain/bands.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

#include "core/io/overrides.h"
#include "core/io/storage/file.h"
#include "core/io/terrain/band_metadata.h"
#include "core/io/terrain/chosen_band.h"
#include "core/io/terrain/gdal.h"

namespace diptych::detail {
namespace {

constexpr double farFromAnyValue = 1e38;

ValueType valueTypeOf(GDALDataType stored) {
  for (int number = 0; number <= static_cast<int>(ValueType::float64); ++number) {
    if (gdalTypeOf(static_cast<ValueType>(number)) == stored) return static_cast<ValueType>(number);
  }
  return stored == GDT_Float16 ? ValueType::float32 : ValueType::float64;
}

Encoding encodingOf(GDALRasterBandH band) {
  Encoding encoding{.type = valueTypeOf(GDALGetRasterDataType(band)),
                    .scale = GDALGetRasterScale(band, nullptr),
                    .offset = GDALGetRasterOffset(band, nullptr)};
  int declared = 0;
  const std::optional<double> nodata = storedNodata(GDALGetRasterNoDataValue(band, &declared), encoding.type);
  encoding.hasNodata = declared && nodata;
  if (encoding.hasNodata) encoding.nodata = *nodata;
  return encoding;
}

/// The narrower float that holds every value of a type.
ValueType floatFor(ValueType type) {
  return bytesOf(type) < 4 || type == ValueType::float32 ? ValueType::float32 : ValueType::float64;
}

bool hasFarNodata(const Encoding& encoding) {
  return encoding.hasNodata && std::abs(encoding.nodata) > farFromAnyValue;
}

bool isNodata(double stored, const Encoding& encoding) {
  if (hasFarNodata(encoding)) return (encoding.nodata < 0 ? -stored : stored) > farFromAnyValue;
  return encoding.hasNodata && stored == encoding.nodata;
}

/// True for a mask that says more than the band's nodata or an alpha band does.
bool hasOwnMask(GDALRasterBandH band) {
  const int flags = GDALGetMaskFlags(band);
  return (flags & (GMF_ALL_VALID | GMF_ALPHA)) == 0 && flags != GMF_NODATA;
}

void describePalette(GDALRasterBandH band, BandLayout& layout, Description& description) {
  GDALColorTableH table = GDALGetRasterColorTable(band);
  layout.palette.resize(256);
  bool transparent = false;
  for (int i = 0; i < std::min(GDALGetColorEntryCount(table), 256); ++i) {
    const GDALColorEntry& entry = *GDALGetColorEntry(table, i);
    std::ranges::copy(std::array{entry.c1, entry.c2, entry.c3, entry.c4}, layout.palette[i].begin());
    transparent |= entry.c4 < 255;
  }
  const Encoding stored = encodingOf(band);
  if (stored.hasNodata) layout.palette[static_cast<int>(stored.nodata)][3] = 0;
  layout.masked = hasOwnMask(band) || layout.alphaMask > 0;
  const bool grey =
      std::ranges::all_of(layout.palette, [](const auto& rgb) { return rgb[0] == rgb[1] && rgb[1] == rgb[2]; });
  description.hasAlpha = transparent || stored.hasNodata || layout.masked;
  description.channels = description.hasAlpha ? 4 : grey ? 1 : 3;
  description.encoding = {.type = ValueType::uint8};
}

void describeValues(const std::vector<GDALRasterBandH>& bands, bool asLabels, BandLayout& layout,
                    Description& description) {
  std::vector<Encoding> encodings(bands.size());
  std::ranges::transform(bands, encodings.begin(), encodingOf);
  Encoding& shared = description.encoding = encodings.front();
  if (std::ranges::count(encodings, shared) != std::ssize(encodings)) {
    const auto isWide = [](const Encoding& encoding) { return floatFor(encoding.type) == ValueType::float64; };
    shared = {.type = std::ranges::any_of(encodings, isWide) ? ValueType::float64 : ValueType::float32};
    layout.encodings = encodings;
  }
  layout.farNodata = hasFarNodata(shared);
  layout.masked = layout.alphaMask > 0 || std::ranges::any_of(bands, hasOwnMask);
  if (layout.masked && !asLabels) shared.type = floatFor(shared.type);

  const auto holdsLevels = [](const Encoding& stored) { return stored.type == ValueType::uint8 && !stored.isScaled(); };
  if (description.kind == Kind::picture && !isInteger(shared.type) && std::ranges::all_of(encodings, holdsLevels))
    description.display.range = Interval{0, 255};
}

/// Calls `visit(position, cell)` for each cell of a window, row by row.
template <class Visit>
void forEachCell(const BandWindow& window, std::int64_t cellBytes, Visit visit) {
  for (std::int64_t y = 0; y < window.height; ++y) {
    for (std::int64_t x = 0; x < window.width; ++x)
      visit(y * window.width + x, window.corner + y * window.rowBytes + x * cellBytes);
  }
}

CPLErr readBytes(GDALRasterBandH band, const BandWindow& window, std::vector<std::uint8_t>& bytes) {
  bytes.resize(static_cast<std::size_t>(window.width) * window.height);
  return GDALRasterIO(band, GF_Read, window.left, window.top, window.across, window.down, bytes.data(), window.width,
                      window.height, GDT_Byte, 0, 0);
}

template <class T>
void decodeBands(const BandLayout& layout, const Description& description, const BandWindow& window) {
  const Encoding& shared = description.encoding;
  forEachCell(window, description.cellBytes(), [&](std::int64_t /*position*/, std::byte* cell) {
    for (int channel = 0; channel < description.channels; ++channel) {
      T& value = reinterpret_cast<T*>(cell)[channel];
      if (layout.encodings.empty()) {
        if (isNodata(value, shared)) value = static_cast<T>(shared.nodata);
        continue;
      }
      const Encoding& own = layout.encodings[channel];
      value = static_cast<T>(isNodata(value, own) ? NAN : value * own.scale + own.offset);
    }
  });
}

CPLErr applyMasks(GDALDatasetH dataset, const BandLayout& layout, const Description& description,
                  const BandWindow& window) {
  std::vector<std::uint8_t> valid;
  GDALRasterBandH held = nullptr;
  for (int channel = 0; channel < description.channels; ++channel) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, layout.numbers[layout.palette.empty() ? channel : 0]);
    if (layout.alphaMask == 0 && !hasOwnMask(band)) continue;
    GDALRasterBandH mask = layout.alphaMask > 0 ? GDALGetRasterBand(dataset, layout.alphaMask) : GDALGetMaskBand(band);
    if (std::exchange(held, mask) != mask && readBytes(mask, window, valid) != CE_None) return CE_Failure;
    const bool isOpacity = !layout.palette.empty() && layout.alphaMask > 0 && channel == 3;
    withType(description.encoding.type, [&]<class T>(T) {
      forEachCell(window, description.cellBytes(), [&](std::int64_t position, std::byte* cell) {
        // An integer's "NaN" is 0: no label, or no opacity.
        if (!valid[position]) reinterpret_cast<T*>(cell)[channel] = std::numeric_limits<T>::quiet_NaN();
        if (isOpacity) cell[channel] = std::min(cell[channel], std::byte{valid[position]});
      });
    });
  }
  return CE_None;
}

}  // namespace

BandLayout describeBands(GDALDatasetH dataset, const BandChoice& choice, const std::filesystem::path& path,
                         Description& description) {
  const int count = GDALGetRasterCount(dataset);
  requireBand(choice.band, count, path);
  const bool alpha = count > 1 && GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, count)) == GCI_AlphaBand;
  const bool onGround = description.grid.space == Space::ground;

  BandLayout layout;
  const bool hasPalette = GDALGetRasterColorTable(GDALGetRasterBand(dataset, 1)) != nullptr;
  if (choice.band > 0 || ((onGround || hasPalette) && count - alpha == 1)) {
    layout.numbers = {std::max(choice.band, 1)};
    if (alpha && choice.band != count) layout.alphaMask = count;
  } else {
    layout.numbers.resize(count);
    std::iota(layout.numbers.begin(), layout.numbers.end(), 1);
  }
  std::vector<GDALRasterBandH> bands;
  for (const int number : layout.numbers) {
    if (GDALDataTypeIsComplex(GDALGetRasterDataType(bands.emplace_back(GDALGetRasterBand(dataset, number)))))
      throw fileError(path, "holds complex numbers.", {"Save one part of them."});
  }

  if (bands.size() == 1 && GDALGetRasterColorTable(bands[0]) && GDALGetRasterDataType(bands[0]) == GDT_Byte &&
      !choice.asIndices) {
    describePalette(bands[0], layout, description);
    return layout;
  }
  description.kind = onGround && bands.size() == 1 ? Kind::elevation : Kind::picture;
  description.channels = static_cast<int>(bands.size());
  description.hasAlpha = alpha && bands.size() > 1;
  readBandMetadata(bands, choice.asLabels, description);
  describeValues(bands, choice.asLabels || description.labelsByFile, layout, description);
  return layout;
}

CPLErr readBands(GDALDatasetH dataset, const BandLayout& layout, const Description& description,
                 const BandWindow& window) {
  const ValueType type = description.encoding.type;
  const std::int64_t cellBytes = description.cellBytes();
  if (!layout.palette.empty()) {
    std::vector<std::uint8_t> indices;
    if (readBytes(GDALGetRasterBand(dataset, layout.numbers[0]), window, indices) != CE_None) return CE_Failure;
    forEachCell(window, cellBytes, [&](std::int64_t position, std::byte* cell) {
      std::memcpy(cell, &layout.palette[indices[position]], cellBytes);
    });
  } else if (GDALDatasetRasterIOEx(dataset, GF_Read, window.left, window.top, window.across, window.down, window.corner,
                                   window.width, window.height, gdalTypeOf(type), description.channels,
                                   layout.numbers.data(), cellBytes, window.rowBytes, bytesOf(type),
                                   nullptr) != CE_None) {
    return CE_Failure;
  }
  if (layout.farNodata || !layout.encodings.empty())
    (type == ValueType::float32 ? decodeBands<float> : decodeBands<double>)(layout, description, window);
  return layout.masked ? applyMasks(dataset, layout, description, window) : CE_None;
}

}  // namespace diptych::detail
