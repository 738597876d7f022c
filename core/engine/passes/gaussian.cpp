#include "core/engine/passes/gaussian.h"

#include <algorithm>

#include "core/engine/passes/filter_pass.h"
#include "kernels/filter/strided.h"

namespace diptych::detail {
namespace {

constexpr double narrowestWideSigma = 24, nodesPerSigma = 6;
/// The cubic between two nodes needs one more on each side.
constexpr int nodesBefore = 1, nodesAfter = 3;

int strideFor(double sigmaCells) {
  return sigmaCells < narrowestWideSigma ? 1 : static_cast<int>(sigmaCells / nodesPerSigma);
}

PassPtr unpacked(const PassPtr& source, bool weighted) {
  Pass pass{.description = source->description};
  pass.description.channels *= weighted ? 2 : 1;
  pass.description.kind = Kind::volume;
  pass.description.grid.space = Space::patient;
  pass.description.hasAlpha = false;
  pass.description.encoding = {};
  pass.run = eachImage([weighted](Stream& stream, const kernels::View& from, const kernels::View& to) {
    kernels::detail::unpackCells(stream, {from, to, weighted});
  });
  return withInput(source, source->key.with("unpacked", weighted), std::move(pass));
}

PassPtr atNodes(const PassPtr& values, int axis, double sigmaCells) {
  const int stride = strideFor(sigmaCells), first = -nodesBefore * stride;
  const auto size = static_cast<int>(values->description.grid.size[axis]);
  const kernels::Taps taps = kernels::gaussianTaps(sigmaCells);
  std::vector<float> weights(taps.weights.rbegin(), taps.weights.rend() - 1);
  weights.insert(weights.end(), taps.weights.begin(), taps.weights.end());
  const int radius = taps.radius;

  Pass pass{.description = values->description, .effortPerCell = 2. * radius * values->description.channels};
  pass.description.grid.size[axis] = (size - 1) / stride + nodesBefore + nodesAfter;
  pass.needs = [=](std::size_t, const Region& region) {
    const std::int64_t low = first + region.begin[axis] * stride - radius,
                       high = first + (region.end[axis] - 1) * stride + radius;
    // What lies beyond an end is reflected.
    return region.with(axis, std::min(low, 2 * std::int64_t{size} - 1 - high), std::max(high, -low - 1) + 1);
  };
  pass.run = eachImage([=](Stream& stream, const kernels::View& from, const kernels::View& to) {
    kernels::detail::filterAtNodes(stream, {from, to, axis, size, stride, first, radius, stream.send(weights)});
  });
  return withInput(values, values->key.with("at nodes", axis, sigmaCells), std::move(pass));
}

PassPtr betweenNodes(Key key, const PassPtr& nodes, int axis, int stride, std::int64_t size) {
  Pass pass{.description = nodes->description};
  pass.description.grid.size[axis] = size;
  pass.needs = [=](std::size_t, const Region& region) {
    return region.with(axis, region.begin[axis] / stride, (region.end[axis] - 1) / stride + nodesBefore + nodesAfter);
  };
  pass.run = eachImage([=](Stream& stream, const kernels::View& from, const kernels::View& to) {
    kernels::detail::interpolateBetweenNodes(stream, {from, to, axis, stride});
  });
  return withInput(nodes, key, std::move(pass));
}

PassPtr packed(Key key, const PassPtr& source, const PassPtr& filtered, bool weighted) {
  Pass pass{.key = key, .description = source->description, .inputs = {source, filtered}};
  pass.run = [weighted, keepsAlpha = source->description.hasAlpha](Stream& stream, const Tiles& inputs,
                                                                   const Tile& tile) {
    forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
      const kernels::View to = tile.view(wavelength, frame);
      kernels::detail::packCells(stream, {inputs[0].view(wavelength, frame), inputs[1].view(wavelength, frame), to,
                                          weighted, keepsAlpha, false});
    });
  };
  return std::make_shared<Pass>(std::move(pass));
}

}  // namespace

PassPtr gaussian(Key key, const PassPtr& source, Vec3 sigmaCells) {
  const Description& input = source->description;
  std::vector<int> wideAxes;
  for (int axis = 0; axis < 3; ++axis) {
    // Any wider, and all that is left of a reflected axis is still its mean.
    sigmaCells[axis] = std::min(sigmaCells[axis], std::max(narrowestWideSigma, 2. * input.grid.size[axis]));
    if (input.grid.size[axis] > 1 && strideFor(sigmaCells[axis]) > 1) wideAxes.push_back(axis);
  }
  if (wideAxes.empty()) return withInput(source, key, blurPass(input, sigmaCells));

  const bool weighted = input.encoding.hasNodata || input.grid.space == Space::ground || input.kind == Kind::elevation;
  const bool packs = weighted || input.hasAlpha;
  const PassPtr planes = packs ? unpacked(source, weighted) : wideAxes.front() == xAxis ? source : plainFloats(source);
  PassPtr nodes = planes;
  Vec3 rest = sigmaCells;
  for (const int axis : wideAxes) nodes = atNodes(nodes, axis, std::exchange(rest[axis], 0));
  if (rest != Vec3{})
    nodes =
        withInput(nodes, nodes->key.with("narrow axes", rest.x, rest.y, rest.z), blurPass(nodes->description, rest));
  PassPtr cells = nodes;
  for (const int axis : wideAxes) {
    const Key cellsKey = axis == wideAxes.back() && !packs ? key : key.with("between nodes", axis);
    cells = betweenNodes(cellsKey, cells, axis, strideFor(sigmaCells[axis]), input.grid.size[axis]);
  }
  return packs ? packed(key, source, cells, weighted) : cells;
}

}  // namespace diptych::detail
