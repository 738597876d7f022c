#include "kernels/filter/local.h"
#include "kernels/filter/median_math.h"
#include "kernels/runtime/strip_cpu.h"

namespace diptych::kernels::detail {
namespace {

Ranking rankingOf(const Codec& codec) {
  if (codec.isScaled || bytesOf(codec.type) > 2) return {};
  const int bits = 8 * bytesOf(codec.type);
  const bool isSigned = codec.type == ValueType::int8 || codec.type == ValueType::int16;
  return {bits, isSigned ? -static_cast<float>(1 << (bits - 1)) : 0};
}

}  // namespace

extern template void forEachStrip(Stream&, const Box&, const Pad<Ranking>&);

void filterMedian(Stream& stream, const Channel& cells, const Int3& reach) {
  const Box& box = cells.output.box;
  const Median median{Plane<int>::scratch(stream, grown(box, reach)), rankingOf(cells.input.codec), reach, cells.output,
                      cells.channel};
  pad(stream, cells.input, cells.channel, cells.size, median.ranking, median.ranks);
  if (reach == Int3{1, 1, 0}) return forEachStrip(stream, box, Median3x3{median});
  if (reach == Int3{2, 2, 0}) return forEachStrip(stream, box, Median5x5{median});
  if (reach == Int3{1, 1, 1}) return forEachStrip(stream, box, Median3x3x3{median});
  forEachStrip(stream, box, median);
}

}  // namespace diptych::kernels::detail
