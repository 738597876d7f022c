#include "core/run/view_window.h"

#include <algorithm>

#include "kernels/runtime/error.h"

namespace diptych {
namespace {

const Region nothing{.end = {0, 0, 0, 0, 0}};

void fitWhole(ViewWindow& window, std::int64_t mostCells) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t size = window.region.size(axis);
    window.shrink[axis] = divideUp(size, mostCells);
    window.region.end[axis] = divideUp(size, window.shrink[axis]);
  }
}

void fitViewport(ViewWindow& window, const Viewport& viewport) {
  // Powers of two and round edges let small zooms and pans find their patch in the cache.
  constexpr double edgeStep = 64;
  const Grid& grid = window.full->description.grid;
  const Affine toIndex = grid.indexToWorld.inverse();
  const Vec3 centre = toIndex(viewport.centre);
  const Vec3 right = toIndex.direction(viewport.right), down = toIndex.direction(viewport.down);
  const Vec3 normal = cross(right, down);
  const int facing = std::ranges::max({2, 1, 0}, {}, [&](int axis) { return std::abs(normal[axis]); });

  for (int axis = 0; axis < 3; ++axis) {
    const auto size = static_cast<double>(grid.size[axis]);
    double first = 0, last = 0;
    if (axis == facing) {
      first = size == 1 ? 0 : std::floor(centre[axis] + 0.5);
      last = first + 1;
    } else {
      const double cellsPerPixel = std::clamp(std::hypot(right[axis], down[axis]), 1., size);
      const double shrink = std::exp2(std::round(std::log2(cellsPerPixel)));
      const double reach = (std::abs(right[axis]) * viewport.width + std::abs(down[axis]) * viewport.height) / 2 + 1;
      first = std::floor((centre[axis] - reach) / shrink / edgeStep) * edgeStep;
      last = std::ceil((centre[axis] + reach + 1) / shrink / edgeStep) * edgeStep;
      if (!std::isfinite(shrink)) first = last = 0;
      window.shrink[axis] = std::isfinite(shrink) ? shrink : 1;
    }
    const double cells = std::ceil(size / window.shrink[axis]);
    window.region = first < last ? window.region.with(axis, std::clamp(first, 0., cells), std::clamp(last, 0., cells))
                                 : window.region.with(axis, 0, 0);
  }
}

}  // namespace

PassPtr passOf(const Plan& plan, Side side, Layer layer) {
  if (side == Side::before)
    return layer == Layer::values ? plan.input : layer == Layer::labels ? plan.inputLabels : nullptr;
  return layer == Layer::values ? rounded(plan.image) : layer == Layer::labels ? plan.labels : plan.displacement();
}

PassPtr passOf(const Plan& plan, Side side, Layer layer, const std::string& name) {
  if (name.empty()) return passOf(plan, side, layer);
  if (name == inputLayer) return passOf(plan, Side::before, layer);
  const auto shown = plan.shown.find(name);
  if (shown == plan.shown.end()) throw usageError("there is no layer '" + name + "' to show.");
  return shown->second->image ? passOf(*shown->second, Side::after, layer) : nullptr;
}

Region imageRegion(const Description& description, std::int64_t wavelength, std::int64_t frame) {
  wavelength = std::clamp<std::int64_t>(wavelength, 0, description.wavelengths - 1);
  frame = std::clamp<std::int64_t>(frame, 0, description.frames - 1);
  return description.whole().with(wavelengthAxis, wavelength, wavelength + 1).with(frameAxis, frame, frame + 1);
}

ViewWindow windowOf(const Plan& plan, const ViewRequest& request) {
  ViewWindow window{.full = passOf(plan, request.side, request.layer, request.name), .region = nothing};
  if (!window.full) return window;
  window.region = imageRegion(window.full->description, request.wavelength, request.frame);
  if (request.wholeWithin > 0) {
    fitWhole(window, request.wholeWithin);
  } else {
    fitViewport(window, request.viewport);
  }
  window.shrunk = shrunk(window.full, window.shrink);
  return window;
}

}  // namespace diptych
