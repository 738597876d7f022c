#include <atomic>

#include "kernels/runtime/for_each_cell.h"
#include "kernels/tensor/rearrange_math.h"

namespace diptych::kernels::detail {
namespace {

bool hasDenseRows(const Strided& array, int channels) {
  return array.pitch[0] == channels && (channels == 1 || array.pitch[3] == 1);
}

bool keepsBits(const Rearrangement& copy) {
  const Codec &from = copy.from.codec, &to = copy.to.codec;
  return copy.from.element == copy.to.element && !from.isScaled &&
         (from.wideNodata == to.wideNodata || (isMissing(from.wideNodata) && isMissing(to.wideNodata)));
}

bool convertRow(const Rearrangement& copy, int y, int z) {
  constexpr int together = 256;
  const Strided from = copy.from, to = copy.to;
  std::array<double, together> values;
  int misfits = 0;
  for (int x = 0; x < copy.size[0]; x += together) {
    const int count = smaller(together, copy.size[0] - x);
    for (int c = 0; c < copy.channels; ++c) {
      const std::int64_t source = offsetIn(from, x, y, z, c), target = offsetIn(to, x, y, z, c);
      withElement(from.element, [&]<class T>(T) {
        for (int i = 0; i < count; ++i) values[i] = loadElement<T>(from, source + i * from.pitch[0]);
      });
      withElement(to.element, [&]<class T>(T) {
        for (int i = 0; i < count; ++i) misfits += storeElement<T>(to, target + i * to.pitch[0], values[i]) ? 0 : 1;
      });
    }
  }
  return misfits == 0;
}

bool rearrangeOnCpu(const Rearrangement& copy) {
  const bool copiesRows =
      keepsBits(copy) && hasDenseRows(copy.from, copy.channels) && hasDenseRows(copy.to, copy.channels);
  const std::int64_t bytes = bytesOf(copy.to.element);
  std::atomic<bool> fits = true;
  forEachRow({.end = copy.size}, copy.channels, [&](int y, int z) {
    if (copiesRows) {
      std::memcpy(copy.to.data + offsetIn(copy.to, 0, y, z, 0) * bytes,
                  copy.from.data + offsetIn(copy.from, 0, y, z, 0) * bytes, bytes * copy.size[0] * copy.channels);
    } else if (!convertRow(copy, y, z)) {
      fits = false;
    }
  });
  return fits;
}

}  // namespace

bool rearrange(Stream& stream, std::span<const Rearrangement> copies) {
  if (!stream.isGpu()) {
    bool fits = true;
    for (const Rearrangement& copy : copies) fits &= rearrangeOnCpu(copy);
    return fits;
  }
  // In pinned memory the flag costs nothing unless it is set.
  std::shared_ptr<void>& flag = stream.attachment("misfit");
  if (!flag) flag = allocatePinned(sizeof(int));
  int* misfit = static_cast<int*>(flag.get());
  *misfit = 0;
  rearrangeOnGpu(stream, copies, misfit);
  stream.wait();
  return *misfit == 0;
}

}  // namespace diptych::kernels::detail
