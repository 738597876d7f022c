#pragma once

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels {

/// Output cell i stands for the input's cells from i * factor, as far as the input goes. It takes the mean of the
/// valid ones, or with `picks` the middle one.
void shrink(Stream& stream, const View& input, const View& output, Int3 factors, bool picks);

struct ShrinkCell {
  View input, output;
  Int3 factors;
  bool picks;

  DIPTYCH_PORTABLE Box covered(int x, int y, int z) const {
    const Int3 begin{x * factors[0], y * factors[1], z * factors[2]};
    return {begin,
            {smaller(begin[0] + factors[0], input.box.end[0]), smaller(begin[1] + factors[1], input.box.end[1]),
             smaller(begin[2] + factors[2], input.box.end[2])}};
  }

  DIPTYCH_PORTABLE float mean(const Box& box, int channel) const {
    return withType(input.codec.type, [&](auto zero) {
      float sum = 0, count = 0;
      for (int z = box.begin[2]; z < box.end[2]; ++z) {
        for (int y = box.begin[1]; y < box.end[1]; ++y) {
          const auto* stored = input.as<decltype(zero)>() + input.offset(box.begin[0], y, z) + channel;
          for (int x = box.begin[0]; x < box.end[0]; ++x, stored += input.channels) {
            const float value = input.codec.decode(*stored);
            sum += isMissing(value) ? 0 : value;
            count += isMissing(value) ? 0 : 1;
          }
        }
      }
      return sum / count;
    });
  }

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const Box box = covered(x, y, z);
    const std::int64_t middle =
        input.offset(box.begin[0] + box.size(0) / 2, box.begin[1] + box.size(1) / 2, box.begin[2] + box.size(2) / 2);
    for (int channel = 0; channel < input.channels; ++channel) {
      output.store(output.offset(x, y, z) + channel, picks ? input.load(middle + channel) : mean(box, channel));
    }
  }
};

}  // namespace diptych::kernels
