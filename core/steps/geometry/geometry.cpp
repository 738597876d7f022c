#include "core/steps/geometry/geometry.h"

#include <algorithm>

namespace diptych {

Vec3 sizeOf(const Grid& grid) { return grid.centreIndex() * 2 + Vec3{1, 1, 1}; }

std::array<std::int64_t, 3> checkedSize(Vec3 size) {
  constexpr double longestAxis = 1 << 28, mostCells = 1e13;
  if (!(std::max({size.x, size.y, size.z}) <= longestAxis && size.x * size.y * size.z <= mostCells)) {
    refuse("a result of " + toText(size, 3) + " cells is too large: the limits are 2^28 on an axis and 1e13 in all.");
  }
  return {std::llround(size.x), std::llround(size.y), std::llround(size.z)};
}

Affine sourceOfMotion(const Grid& input, const Affine& motion, const std::array<std::int64_t, 3>& outputSize) {
  const Affine metric = input.metricAt(input.centreIndex());
  return Affine::translation(input.centreIndex()) * metric.inverse() * motion.inverse() * metric *
         Affine::translation(Grid{.size = outputSize}.centreIndex() * -1);
}

void moveContent(StepContext& step, const Affine& motion) {
  const Grid& grid = step.input.grid;
  step.chain.move(sourceOfMotion(grid, motion, grid.size), grid);
}

Grid windowOf(const Grid& grid, Vec3 start, Vec3 size) {
  Grid window = grid;
  window.size = checkedSize(size);
  window.indexToWorld.origin = grid.indexToWorld(start);
  return window;
}

Overlay boxOverlay(const Grid& grid, Vec3 start, Vec3 size, std::string label) {
  const Vec3 corner = grid.indexToWorld(start - Vec3{0.5, 0.5, 0.5});
  Overlay overlay{std::move(label), Side::before, Overlay::Shape::box, {corner}};
  for (int axis = 0; axis < 3; ++axis) overlay.points.push_back(corner + grid.indexToWorld.axes[axis] * size[axis]);
  return overlay;
}

void addCrop(StepContext& step, Vec3 start, Vec3 size) {
  step.chain.move(Affine::translation(start), windowOf(step.input.grid, start, size));
  step.outcome.overlays.push_back(boxOverlay(step.input.grid, start, size, "crop"));
}

void addResize(Chain& chain, Vec3 size) {
  Grid grid = chain.description().grid;
  Vec3 ratio, sigma;
  for (int axis = 0; axis < 3; ++axis) {
    ratio[axis] = grid.size[axis] / size[axis];
    sigma[axis] = std::max(ratio[axis] - 1, 0.) / 2;
  }
  const Affine toInput = Affine::translation((ratio - Vec3{1, 1, 1}) * 0.5) * Affine::scaling(ratio);
  grid.size = checkedSize(size);
  grid.indexToWorld = grid.indexToWorld * toInput;
  chain.prepareResize(sigma);
  chain.move(toInput, grid);
}

Parameter sizeParameter(std::string help, Role role) {
  return {.name = "size",
          .type = ParameterType::integers,
          .help = std::move(help),
          .unit = "cells",
          .limits = {1, 1 << 28},
          .role = role,
          .adapt = [](Parameter& parameter, const Description& input) {
            fieldPerAxis(parameter, input);
            parameter.slider = {1, static_cast<double>(std::ranges::max(input.grid.size))};
          }};
}

void onlyIn3D(Parameter& parameter, const Description& input) { parameter.offered = input.dimensions() == 3; }

}  // namespace diptych
