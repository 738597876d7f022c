#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/data/description.h"
#include "core/io/storage/file.h"

namespace diptych {

/// A number as a file stores it, in NumPy's terms.
struct StoredType {
  char kind = 'f';  ///< 'u', 'i' or 'f'.
  int bytes = 4;
  bool bigEndian = false;

  static StoredType of(ValueType type);
  /// What it is read as: 64-bit integers as int32, and half floats as float32. Nothing if it cannot be read.
  std::optional<ValueType> valueType() const;
};

/// Stands for the channels in an order of axes.
constexpr int channelAxis = axisCount;

/// Sets the length of an `Axis`, or of `channelAxis`.
void setSize(Description& description, int axis, std::int64_t size);

/// Where each value of an uncompressed array lies.
struct RawLayout {
  StoredType type;
  std::int64_t offset = 0;  ///< Of the first value, in bytes.
  int channels = 1;
  std::array<std::int64_t, axisCount + 1> strides{};  ///< In values, by `Axis` and then `channelAxis`.
  double end = 0;                                     ///< The offset after the last value.

  /// A dense array whose axes are in this order, fastest first. Axes of one cell may be left out.
  RawLayout(const Description& description, StoredType stored, std::int64_t start, const std::vector<int>& order);

  std::int64_t offsetOf(const Index& cell, int channel) const;
  /// True if a row is a plain copy of what `Source::read` returns.
  bool isNative() const;
};

/// Fills a dense array of a region, with channels interleaved, from a file.
void readRaw(const File& file, const RawLayout& layout, const Region& region, std::byte* values);
/// The same from a file's bytes in memory. `name` is for errors.
void readRaw(const std::byte* bytes, const std::filesystem::path& name, const RawLayout& layout, const Region& region,
             std::byte* values);

/// Stores a dense array of a region. The layout has the values' own type, and either the channels or x fastest.
void writeRaw(File& file, const RawLayout& layout, const Region& region, const std::byte* values);
void writeRaw(std::byte* bytes, const RawLayout& layout, const Region& region, const std::byte* values);

/// Whole rows, then whole slices, up to about a megabyte: what a raw file reads and writes best.
Index rawBlock(const Description& description);

}  // namespace diptych
