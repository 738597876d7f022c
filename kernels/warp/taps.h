#pragma once

#include "kernels/runtime/run.h"
#include "kernels/warp/border.h"
#include "kernels/warp/warp.h"

// Sampling one position anywhere: across the border, beside nodata, with any interpolation and stored type.
namespace diptych::kernels {

/// The cells that one axis contributes, after the border rule, and their weights.
struct AxisTaps {
  int count;
  std::array<std::int64_t, 4> offsets;  ///< Or `outside`.
  std::array<float, 4> weights;
};

DIPTYCH_PORTABLE AxisTaps findTaps(const Sampler& sampler, Interpolation interpolation, int axis, int cell, float t) {
  const int size = sampler.size[axis];
  if (sampler.holdsEdge && interpolation != Interpolation::nearest &&
      ((cell == -1 && t >= 0.5F) || (cell == size - 1 && t <= 0.5F))) {
    cell = larger(cell, 0);
    t = 0;
  }
  AxisTaps taps{1, {}, {1}};
  if (interpolation == Interpolation::linear && t != 0) taps = {2, {}, {1 - t, t}};
  if (interpolation == Interpolation::cubic && t != 0) {
    taps = {4,
            {},
            {t * polynomial(t, -0.5F, 1.F, -0.5F), polynomial(t, 1.F, 0.F, -2.5F, 1.5F),
             t * polynomial(t, 0.5F, 2.F, -1.5F), t * t * polynomial(t, -0.5F, 0.5F)}};
    --cell;
  }
  const View& source = sampler.source;
  const std::int64_t pitch = axis == 0 ? source.channels : axis == 1 ? source.rowPitch : source.slicePitch;
  // A resized picture's cubic taps reach past its edge, where they must not find the fill either.
  const bool held = sampler.holdsEdge && taps.count == 4 && cell >= -1 && cell + 2 < size;
  for (int k = 0; k < taps.count; ++k) {
    const int index = beyondBorder(cell + k, size, held ? Border::nearest : sampler.border);
    taps.offsets[k] = index == outside ? outside : (source.box.hold(axis, index) - source.box.begin[axis]) * pitch;
  }
  return taps;
}

struct Taps3 {
  AxisTaps x, y, z;

  DIPTYCH_PORTABLE Taps3(const Sampler& sampler, Interpolation interpolation, Int3 cell, Float3 fraction)
      : x(findTaps(sampler, interpolation, 0, cell[0], fraction[0])),
        y(findTaps(sampler, interpolation, 1, cell[1], fraction[1])),
        z(findTaps(sampler, interpolation, 2, cell[2], fraction[2])) {}

  DIPTYCH_PORTABLE std::int64_t offset(int i, int j, int k) const {
    const bool beyond = x.offsets[i] == outside || y.offsets[j] == outside || z.offsets[k] == outside;
    return beyond ? outside : x.offsets[i] + y.offsets[j] + z.offsets[k];
  }

  /// Calls `visit(offset, weight)` for each tap.
  template <class Visit>
  DIPTYCH_PORTABLE void forEach(Visit visit) const {
    for (int k = 0; k < z.count; ++k) {
      for (int j = 0; j < y.count; ++j) {
        for (int i = 0; i < x.count; ++i) visit(offset(i, j, k), x.weights[i] * y.weights[j] * z.weights[k]);
      }
    }
  }
};

/// Two taps are mixed exactly as the quick path mixes them, so that a cell's value does not depend on its path.
template <class Tap>
DIPTYCH_PORTABLE float combine(const AxisTaps& taps, Tap tap) {
  float sum = 0;
  DIPTYCH_ROLLED
  for (int k = 0; k < taps.count; ++k) {
    const float value = tap(k);
    sum = taps.count == 4 ? fmaf(taps.weights[k], value, sum) : k == 0 ? value : mix(sum, value, taps.weights[1]);
  }
  return sum;
}

/// Nodata if the nearest cell is; otherwise the linear mean of the neighbours that are not.
DIPTYCH_PORTABLE_RARE float sampleBesideNodata(const Sampler& sampler, Int3 cell, Float3 fraction, int channel) {
  float sum = 0, validWeight = 0, nearest = 0, nearestWeight = 0;
  Taps3(sampler, Interpolation::linear, cell, fraction).forEach([&](std::int64_t offset, float weight) {
    const float value = offset == outside ? sampler.fill : sampler.source.load(offset + channel);
    if (weight >= nearestWeight) {
      nearest = value;
      nearestWeight = weight;
    }
    if (isMissing(value)) return;
    sum = fmaf(weight, value, sum);
    validWeight += weight;
  });
  return isMissing(nearest) ? nearest : sum / validWeight;
}

DIPTYCH_PORTABLE_RARE float sampleAnywhere(const Sampler& sampler, Int3 cell, Float3 fraction, int channel) {
  const Taps3 taps(sampler, sampler.interpolation, cell, fraction);
  const View& source = sampler.source;
  const float value = withType(source.codec.type, [&](auto zero) {
    const auto* stored = source.as<decltype(zero)>() + channel;
    return combine(taps.z, [&](int k) {
      return combine(taps.y, [&](int j) {
        return combine(taps.x, [&](int i) {
          const std::int64_t offset = taps.offset(i, j, k);
          return offset == outside ? sampler.fill : source.codec.decode(stored[offset]);
        });
      });
    });
  });
  const bool settled = !isMissing(value) || sampler.interpolation == Interpolation::nearest;
  return settled ? value : sampleBesideNodata(sampler, cell, fraction, channel);
}

DIPTYCH_PORTABLE double nearestLabel(const Sampler& sampler, Int3 cell, int channel) {
  const View& source = sampler.source;
  bool beyond = false;
  repeat<3>([&](int axis) {
    const int index = beyondBorder(cell[axis], sampler.size[axis], sampler.border);
    beyond = beyond || index == outside;
    cell[axis] = source.box.hold(axis, index);
  });
  return beyond ? sampler.labelFill : source.loadStored(source.offset(cell[0], cell[1], cell[2]) + channel);
}

/// The label with the most linear weight; a tie goes to the later cell, as halves round up.
DIPTYCH_PORTABLE_RARE double votedLabel(const Sampler& sampler, Int3 cell, Float3 fraction, int channel) {
  std::array<double, 8> labels{};
  std::array<float, 8> weights{};
  int count = 0;
  Taps3(sampler, Interpolation::linear, cell, fraction).forEach([&](std::int64_t offset, float weight) {
    labels[count] = offset == outside ? sampler.labelFill : sampler.source.loadStored(offset + channel);
    weights[count++] = weight;
  });
  double winner = 0;
  float most = 0;
  for (int candidate = 0; candidate < count; ++candidate) {
    float votes = 0;
    for (int k = 0; k < count; ++k) votes += labels[k] == labels[candidate] ? weights[k] : 0;
    if (votes >= most) {
      winner = labels[candidate];
      most = votes;
    }
  }
  return winner;
}

}  // namespace diptych::kernels
