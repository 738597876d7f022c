#include "core/io/storage/converted.h"

#include "core/data/text.h"
#include "core/io/storage/decoded_source.h"
#include "core/io/storage/file.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

/// Calls `visit(position, stored)` for every value, from several threads.
template <class Visit>
void forEachValue(const Dataset& dataset, const std::stop_token& stop, Visit visit) {
  const Description& description = dataset.description;
  const Region whole = description.whole();
  const std::int64_t cells = whole.size(xAxis) * whole.size(yAxis);
  if (dataset.source->access() == Access::whole) dataset.source->resident(stop);
  withType(description.encoding.type, [&]<class T>(T) {
    parallelFor(whole.cells() / cells, 1, [&](std::int64_t first, std::int64_t last) {
      std::vector<T> values(cells * description.channels);
      for (std::int64_t index = first; index < last; ++index) {
        Region plane = whole;
        for (std::int64_t axis = zAxis, rest = index; axis < axisCount; rest /= whole.size(axis++)) {
          plane = plane.with(axis, rest % whole.size(axis), rest % whole.size(axis) + 1);
        }
        dataset.source->read(plane, reinterpret_cast<std::byte*>(values.data()), stop);
        for (std::int64_t i = 0; i < std::ssize(values); ++i) visit(index * std::ssize(values) + i, values[i]);
      }
    });
  });
}

Bytes allocateFor(const Description& description, std::size_t memoryBytes) {
  return allocateScratch(description.whole().cells() * description.cellBytes(), memoryBytes);
}

void copyChannels(const Dataset& part, int firstChannel, const Description& joined, std::byte* values,
                  const std::stop_token& stop) {
  const Encoding& encoding = part.description.encoding;
  const int channels = part.description.channels;
  const bool converting = encoding != joined.encoding;
  forEachValue(part, stop, [&]<class T>(std::int64_t position, T stored) {
    const std::int64_t at =
        firstChannel +
        (channels == 1 ? position * joined.channels : position / channels * joined.channels + position % channels);
    if (!converting) {
      reinterpret_cast<T*>(values)[at] = stored;
    } else {
      const bool missing = encoding.hasNodata && stored == encoding.nodata;
      reinterpret_cast<float*>(values)[at] = missing ? NAN : stored * encoding.scale + encoding.offset;
    }
  });
}

}  // namespace

Dataset asWholeNumbers(const Dataset& dataset, std::size_t memoryBytes) {
  Dataset result = dataset;
  result.description.encoding = {.type = ValueType::int32};
  const auto decode = [dataset, description = result.description, memoryBytes](const std::stop_token& stop) {
    Bytes values = allocateFor(description, memoryBytes);
    const Encoding& encoding = dataset.description.encoding;
    forEachValue(dataset, stop, [&](std::int64_t position, double stored) {
      const double value = stored * encoding.scale + encoding.offset;
      const double label = std::rint(value);
      // Some writers scale labels to fill an integer type, which leaves them a little off.
      if (!(std::abs(value - label) <= 0.01 && std::abs(label) < 2e9)) {
        throw fileError(dataset.name, "holds " + toText(value, 6) + ", and labels are whole numbers.",
                        {"Round or threshold it."});
      }
      reinterpret_cast<std::int32_t*>(values.get())[position] = static_cast<std::int32_t>(label);
    });
    return values;
  };
  result.source = decodedOnce(result.description, decode);
  return result;
}

Dataset joinChannels(const std::vector<Dataset>& parts, std::size_t memoryBytes) {
  Dataset result = parts.front();
  Description& joined = result.description;
  for (auto part = parts.begin() + 1; part != parts.end(); ++part) {
    if (!coincide(part->description.grid, joined.grid) || part->description.whole() != joined.whole()) {
      throw fileError(
          part->name,
          "has " + toText(part->description.grid) + ", but '" + result.name + "' has " + toText(joined.grid) + ".",
          {"Channels must share a grid."});
    }
    joined.channels += part->description.channels;
    joined.hasAlpha = false;
    if (part->description.encoding != joined.encoding) joined.encoding = {};
    result.files.insert(result.files.end(), part->files.begin(), part->files.end());
    result.warnings.append(part->warnings);
  }
  if (parts.size() == 1) return result;

  result.source = decodedOnce(joined, [remaining = parts, joined, memoryBytes](const std::stop_token& stop) mutable {
    Bytes values = allocateFor(joined, memoryBytes);
    int channel = 0;
    for (const Dataset& part : remaining) {
      copyChannels(part, channel, joined, values.get(), stop);
      channel += part.description.channels;
    }
    remaining.clear();  // Their own decoded values are no longer needed.
    return values;
  });
  return result;
}

}  // namespace diptych
