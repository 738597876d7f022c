#include "core/io/storage/raw_array.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

constexpr std::int64_t valuesPerTask = 1 << 18;

/// Cells that are evenly spaced in the file and consecutive in a region's dense array.
struct Run {
  Index first;
  std::int64_t position = 0;  ///< In the dense array.
  std::int64_t cells = 0;
};

template <class Visit>
void forEachRun(const RawLayout& layout, const Region& region, Visit visit) {
  if (region.empty()) return;
  std::int64_t joined = region.size(xAxis);
  for (int axis = yAxis; axis < axisCount; ++axis) {
    if (region.size(axis) > 1 && layout.strides[axis] != joined * layout.strides[xAxis]) break;
    joined *= region.size(axis);
  }
  parallelFor(region.cells(), valuesPerTask, [&](std::int64_t position, std::int64_t end) {
    while (position < end) {
      Run run{region.begin, position, std::min({end - position, joined - position % joined, valuesPerTask})};
      for (std::int64_t axis = 0, rest = position; rest > 0; rest /= region.size(axis++)) {
        run.first[axis] += rest % region.size(axis);
      }
      visit(run);
      position += run.cells;
    }
  });
}

struct Half {
  std::uint16_t bits;

  explicit operator float() const {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const float special = fraction ? std::numeric_limits<float>::quiet_NaN() : std::numeric_limits<float>::infinity();
    const float size = exponent == 31  ? special
                       : exponent == 0 ? std::ldexp(static_cast<float>(fraction), -24)
                                       : std::ldexp(static_cast<float>(fraction + 1024), exponent - 25);
    return bits >> 15 ? -size : size;
  }
};

/// Steps are in values. Returns false if some value does not fit.
template <class From, class To>
bool convertAs(const std::byte* from, std::int64_t fromStep, bool swap, std::byte* to, std::int64_t toStep,
               std::int64_t count) {
  bool fits = true;
  for (std::int64_t i = 0; i < count; ++i) {
    std::array<std::byte, sizeof(From)> bytes;
    std::memcpy(bytes.data(), from + i * fromStep * sizeof(From), sizeof(From));
    if (swap) std::ranges::reverse(bytes);
    const auto stored = std::bit_cast<From>(bytes);
    if constexpr (std::is_integral_v<From>) fits &= std::in_range<To>(stored);
    const auto value = static_cast<To>(stored);
    std::memcpy(to + i * toStep * sizeof(To), &value, sizeof(To));
  }
  return fits;
}

bool convert(StoredType type, const std::byte* from, std::int64_t fromStep, std::byte* to, std::int64_t toStep,
             std::int64_t count) {
  const auto as = [&]<class From, class To>(From, To) {
    return convertAs<From, To>(from, fromStep, type.bigEndian, to, toStep, count);
  };
  if (type.kind == 'f' && type.bytes == 2) return as(Half{}, float{});
  if (type.kind == 'i' && type.bytes == 8) return as(std::int64_t{}, std::int32_t{});
  if (type.kind == 'u' && type.bytes == 8) return as(std::uint64_t{}, std::int32_t{});
  return withType(*type.valueType(), [&](auto zero) { return as(zero, zero); });
}

/// `fetch(offset, count, buffer)` gives the address of some of the file's bytes.
template <class Fetch>
void gather(const std::filesystem::path& name, const RawLayout& layout, const Region& region, std::byte* values,
            Fetch fetch) {
  const int valueBytes = bytesOf(*layout.type.valueType());
  forEachRun(layout, region, [&](const Run& run) {
    std::vector<std::byte> buffer;
    const std::int64_t step = layout.strides[xAxis];
    for (int channel = 0; channel < layout.channels; ++channel) {
      const std::byte* stored =
          fetch(layout.offsetOf(run.first, channel), ((run.cells - 1) * step + 1) * layout.type.bytes, buffer);
      std::byte* target = values + (run.position * layout.channels + channel) * valueBytes;
      if (!convert(layout.type, stored, step, target, layout.channels, run.cells)) {
        throw fileError(name, "holds integers beyond 32 bits.", {"Save it as float64."});
      }
    }
  });
}

template <class Put>
void scatter(const RawLayout& layout, const Region& region, const std::byte* values, Put put) {
  const std::int64_t valueBytes = layout.type.bytes;
  forEachRun(layout, region, [&](const Run& run) {
    const std::byte* cells = values + run.position * layout.channels * valueBytes;
    if (layout.isNative()) return put(layout.offsetOf(run.first, 0), cells, run.cells * layout.channels * valueBytes);
    std::vector<std::byte> plane(run.cells * valueBytes);
    for (int channel = 0; channel < layout.channels; ++channel) {
      convert(layout.type, cells + channel * valueBytes, layout.channels, plane.data(), 1, run.cells);
      put(layout.offsetOf(run.first, channel), plane.data(), plane.size());
    }
  });
}

}  // namespace

StoredType StoredType::of(ValueType type) {
  return {!isInteger(type) ? 'f' : rangeOf(type).low < 0 ? 'i' : 'u', bytesOf(type)};
}

std::optional<ValueType> StoredType::valueType() const {
  if (kind == 'f' && bytes == 2) return ValueType::float32;
  if ((kind == 'i' || kind == 'u') && bytes == 8) return ValueType::int32;
  for (int number = 0; number <= static_cast<int>(ValueType::float64); ++number) {
    const auto type = static_cast<ValueType>(number);
    if (of(type).kind == kind && bytesOf(type) == bytes) return type;
  }
  return std::nullopt;
}

void setSize(Description& description, int axis, std::int64_t size) {
  switch (axis) {
    case channelAxis: description.channels = static_cast<int>(size); break;
    case frameAxis: description.frames = size; break;
    case wavelengthAxis: description.wavelengths = size; break;
    default: description.grid.size[axis] = size;
  }
}

RawLayout::RawLayout(const Description& description, StoredType stored, std::int64_t start,
                     const std::vector<int>& order)
    : type(stored), offset(start), channels(description.channels) {
  strides.fill(1);
  // In floating point, so that an absurd header gives an absurd size and no overflow.
  double values = 1;
  for (const int axis : order) {
    strides[axis] = static_cast<std::int64_t>(std::min(values, 1e18));
    values *= axis == channelAxis ? channels : description.whole().size(axis);
  }
  end = offset + values * type.bytes;
}

std::int64_t RawLayout::offsetOf(const Index& cell, int channel) const {
  std::int64_t position = channel * strides[channelAxis];
  for (int axis = 0; axis < axisCount; ++axis) position += cell[axis] * strides[axis];
  return offset + position * type.bytes;
}

bool RawLayout::isNative() const {
  const bool interleaved = strides[xAxis] == channels && (channels == 1 || strides[channelAxis] == 1);
  return interleaved && !type.bigEndian && bytesOf(*type.valueType()) == type.bytes;
}

void readRaw(const File& file, const RawLayout& layout, const Region& region, std::byte* values) {
  if (layout.isNative()) {
    const std::int64_t cellBytes = std::int64_t{layout.channels} * layout.type.bytes;
    return forEachRun(layout, region, [&](const Run& run) {
      file.read(layout.offsetOf(run.first, 0), values + run.position * cellBytes, run.cells * cellBytes);
    });
  }
  gather(file.path(), layout, region, values, [&](std::int64_t offset, std::size_t count, auto& buffer) {
    buffer.resize(count);
    file.read(offset, buffer.data(), count);
    return buffer.data();
  });
}

void readRaw(const std::byte* bytes, const std::filesystem::path& name, const RawLayout& layout, const Region& region,
             std::byte* values) {
  gather(name, layout, region, values, [&](std::int64_t offset, std::size_t, auto&) { return bytes + offset; });
}

void writeRaw(File& file, const RawLayout& layout, const Region& region, const std::byte* values) {
  scatter(layout, region, values,
          [&](std::int64_t offset, const std::byte* part, std::size_t count) { file.write(offset, part, count); });
}

void writeRaw(std::byte* bytes, const RawLayout& layout, const Region& region, const std::byte* values) {
  scatter(layout, region, values, [&](std::int64_t offset, const std::byte* part, std::size_t count) {
    std::memcpy(bytes + offset, part, count);
  });
}

Index rawBlock(const Description& description) {
  Index block{1, 1, 1, 1, 1};
  std::int64_t room = std::max<std::int64_t>((1 << 20) / description.cellBytes(), 1);
  for (int axis = 0; axis < 3 && room > 1; ++axis) {
    block[axis] = std::min(description.grid.size[axis], room);
    room /= description.grid.size[axis];
  }
  return block;
}

}  // namespace diptych
