#include "core/io/archives/datum.h"

#include <cstring>

#include "core/io/archives/in_memory.h"
#include "core/io/storage/file.h"

namespace diptych::detail {
namespace {

Error noDatum(const std::string& name) {
  return fileError(name, "is no Datum of Caffe.", {"Read such records yourself, and give their bytes to the loader."});
}

/// Protocol Buffers' wire format, of which a Datum needs too little for the library.
class Wire {
 public:
  Wire(std::string_view bytes, const std::string& name) : rest_(bytes), name_(name) {}

  bool isDone() const { return rest_.empty(); }

  std::string_view bytes(std::uint64_t count) {
    if (count > rest_.size()) throw noDatum(name_);
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(bytes(1).front());
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    throw noDatum(name_);
  }

 private:
  std::string_view rest_;
  const std::string& name_;
};

constexpr std::uint64_t tagOf(int field, int wireType) { return 8 * field + wireType; }

template <class T>
Dataset interleaved(const Datum& datum, const T* planes, std::size_t count, ValueType type, const std::string& name) {
  if (datum.channels < 1 || datum.width < 1 || datum.height < 1 ||
      1. * datum.channels * datum.width * datum.height != count)
    throw fileError(name, "does not hold as many values as its size says.");
  const std::size_t cells = count / datum.channels;
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i % cells * datum.channels + i / cells] = planes[i];
  const Description data{.grid = {.size = {datum.width, datum.height, 1}},
                         .channels = static_cast<int>(datum.channels),
                         .encoding = {type}};
  return datasetInMemory(data, std::move(values), name);
}

}  // namespace

Datum parseDatum(std::string_view bytes, const std::string& name) {
  enum WireType { varint = 0, sized = 2, fourBytes = 5 };
  Datum datum;
  const auto addFloats = [&](std::string_view stored) {
    for (; stored.size() >= sizeof(float); stored.remove_prefix(sizeof(float)))
      std::memcpy(&datum.floats.emplace_back(), stored.data(), sizeof(float));
  };
  for (Wire wire(bytes, name); !wire.isDone();) {
    switch (wire.number()) {
      case tagOf(1, varint): datum.channels = static_cast<std::int32_t>(wire.number()); break;
      case tagOf(2, varint): datum.height = static_cast<std::int32_t>(wire.number()); break;
      case tagOf(3, varint): datum.width = static_cast<std::int32_t>(wire.number()); break;
      case tagOf(4, sized): datum.data = wire.bytes(wire.number()); break;
      case tagOf(5, varint): datum.label = static_cast<std::int32_t>(wire.number()); break;
      case tagOf(6, fourBytes): addFloats(wire.bytes(sizeof(float))); break;
      case tagOf(6, sized): addFloats(wire.bytes(wire.number())); break;
      case tagOf(7, varint): datum.isEncoded = wire.number() != 0; break;
      default: throw noDatum(name);
    }
  }
  return datum;
}

Dataset datasetOf(const Datum& datum, const std::string& name, const OpenOptions& options) {
  if (datum.isEncoded) return datasetOfBytes(std::make_shared<const std::string>(datum.data), name, options);
  if (datum.data.empty()) return interleaved(datum, datum.floats.data(), datum.floats.size(), ValueType::float32, name);
  return interleaved(datum, datum.data.data(), datum.data.size(), ValueType::uint8, name);
}

}  // namespace diptych::detail
