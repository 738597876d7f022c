#pragma once

#include "kernels/runtime/math.h"
#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels::detail {

// Functors for `forEachCell`, between which cells can be mixed with their colours weighted by the last channel.

/// `least` is added to every opacity, so that what is wholly transparent keeps a colour.
struct Premultiply {
  View input, output;
  float least;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const std::int64_t from = input.offset(x, y, z), to = output.offset(x, y, z);
    const int colours = input.channels - 1;
    const float opacity = input.load(from + colours);
    for (int c = 0; c < colours; ++c) output.store(to + c, input.load(from + c) * (opacity + least));
    output.store(to + colours, opacity);
  }
};

/// The result takes the opacity of `opaque`, which may be the mixed cells themselves.
struct Unpremultiply {
  View mixed, opaque, output;
  float least;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const std::int64_t from = mixed.offset(x, y, z), to = output.offset(x, y, z);
    const int colours = mixed.channels - 1;
    const float weight = mixed.load(from + colours) + least;
    // A cubic's lobes can take the weight to zero and below.
    for (int c = 0; c < colours; ++c) output.store(to + c, weight < least / 2 ? 0 : mixed.load(from + c) / weight);
    output.store(to + colours, opaque.load(opaque.offset(x, y, z) + colours));
  }
};

void premultiply(Stream& stream, const Premultiply& cell);
void unpremultiply(Stream& stream, const Unpremultiply& cell);

}  // namespace diptych::kernels::detail
