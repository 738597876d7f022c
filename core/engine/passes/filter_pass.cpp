#include "core/engine/passes/filter_pass.h"

#include "core/engine/passes/gaussian.h"
#include "core/engine/passes/opacity.h"

namespace diptych {
namespace {

kernels::SeparableFilter fitted(kernels::SeparableFilter filter, const Description& input) {
  filter.size = boxOf(input.whole()).end;
  filter.skipsNodata = filter.skipsNodata || input.encoding.hasNodata || input.grid.space == Space::ground ||
                       input.kind == Kind::elevation;
  filter.keepsLastChannel = input.hasAlpha;
  return filter;
}

}  // namespace

Pass filterPass(const Description& input, kernels::SeparableFilter filter) {
  filter = fitted(std::move(filter), input);
  const auto& [x, y, z] = filter.taps;
  const int planes = input.channels * (filter.skipsNodata ? 2 : 1);
  return {.description = input,
          .needs = around(x.radius, y.radius, z.radius),
          .run = eachImage([filter](Stream& stream, const kernels::View& from, const kernels::View& to) {
            kernels::filterSeparably(stream, from, to, filter);
          }),
          .scratchBytesPerInputCell = (input.dimensions() + 1.) * planes * sizeof(float),
          .effortPerCell = 0.5 * planes * (x.radius + y.radius + z.radius)};
}

Pass blurPass(const Description& input, Vec3 sigmaCells, std::function<double(std::int64_t)> rowSigma) {
  kernels::SeparableFilter filter;
  for (int axis = 0; axis < 3; ++axis) {
    if (input.grid.size[axis] > 1) filter.taps[axis] = kernels::gaussianTaps(sigmaCells[axis]);
  }
  Pass pass = filterPass(input, filter);
  if (!rowSigma || filter.taps[0].radius == 0) return pass;

  pass.run = eachImage([common = fitted(filter, input), rowSigma = std::move(rowSigma)](
                           Stream& stream, const kernels::View& from, const kernels::View& to) {
    kernels::SeparableFilter byRow = common;
    kernels::Taps& taps = byRow.taps[0];
    taps.weights.clear();
    for (int row = from.box.begin[1]; row < from.box.end[1]; ++row) {
      std::vector<float> weights = kernels::gaussianTaps(rowSigma(row)).weights;
      weights.resize(taps.radius + 1);
      taps.weights.insert(taps.weights.end(), weights.begin(), weights.end());
    }
    kernels::filterSeparably(stream, from, to, byRow);
  });
  return pass;
}

PassPtr detail::antialiased(const PassPtr& source, Vec3 sigmaCells) {
  const Key key =
      source->key.with("antialiased", sigmaCells.x, sigmaCells.y, sigmaCells.z, source->description.encoding.hasNodata);
  return byOpacity(key, source,
                   [&](Key blurred, const PassPtr& values) { return gaussian(blurred, values, sigmaCells); });
}

}  // namespace diptych
