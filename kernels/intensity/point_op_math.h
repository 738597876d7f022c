#pragma once

#include "kernels/intensity/point_op.h"
#include "kernels/runtime/philox.h"
#include "kernels/runtime/run.h"

namespace diptych::kernels {

template <class T, class R, int channels>
using RunOf = std::array<typename R::template Each<T>, channels>;
template <class R, int channels>
using RunValues = RunOf<float, R, channels>;

template <class R, int channels>
DIPTYCH_PORTABLE void addNoise(const R& run, const PointOp& op, std::uint32_t layer, RunValues<R, channels>& values) {
  const std::uint64_t key = op.key;
  const PointOp::PerChannel sigma = op.factor;
  run.forEach([&](int i) {
    const Int3 cell = run.cell(i);
    const std::array<float, 4> normal = toNormal(randomAt(cell[0], cell[1], cell[2], layer, key));
    repeat<channels>([&](int c) { values[c][i] = fmaf(sigma[c], normal[c], values[c][i]); });
  });
}

template <class R, int channels>
DIPTYCH_PORTABLE void mixColours(const R& run, const PointOp& op, RunValues<R, channels>& values) {
  if constexpr (channels >= 3) {
    const std::array<float, 9> m = op.matrix;
    run.forEach([&](int i) {
      const float r = values[0][i], g = values[1][i], b = values[2][i];
      repeat<3>([&](int c) {
        const int row = 3 * c;
        values[c][i] = fmaf(m[row], r, fmaf(m[row + 1], g, m[row + 2] * b));
      });
    });
  }
}

template <class R, int channels>
DIPTYCH_PORTABLE void applyPointOp(const R& run, const PointOp& op, std::uint32_t layer,
                                   RunValues<R, channels>& values) {
  const PointOp::Kind kind = op.kind;
  if (kind == PointOp::Kind::noise) addNoise<R, channels>(run, op, layer, values);
  if (kind == PointOp::Kind::matrix) mixColours<R, channels>(run, op, values);

  const float low = op.low, high = op.high;
  repeat<channels>([&](int c) {
    if (c >= op.channels) return;
    auto& channel = values[c];
    if (kind == PointOp::Kind::line) {
      const float pivot = op.pivot[c], factor = op.factor[c], shift = op.shift[c];
      const auto line = [&](int i) { return fmaf(channel[i] - pivot, factor, shift); };
      if (op.keepsZeros) {
        run.forEach([&](int i) { channel[i] = channel[i] == 0 ? 0 : line(i); });
      } else {
        run.forEach([&](int i) { channel[i] = line(i); });
      }
    } else if (kind == PointOp::Kind::power) {
      const float pivot = op.pivot[c], factor = op.factor[c], range = 1 / factor, exponent = op.exponent;
      run.forEach([&](int i) {
        const float t = smaller((channel[i] - pivot) * factor, 1.F);
        const float raised = t > 1e-30F ? power2(exponent * logarithm2(larger(t, 1e-30F))) : 0;
        channel[i] = isMissing(t) ? t : fmaf(raised, range, pivot);
      });
    }
    if (low > -infinity || high < infinity) run.forEach([&](int i) { channel[i] = clamped(channel[i], low, high); });
  });
}

}  // namespace diptych::kernels
