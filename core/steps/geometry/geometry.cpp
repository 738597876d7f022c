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

Overlay boxOverlay(const Grid& grid, const CellBox& box, std::string label) {
  const Vec3 corner = grid.indexToWorld(box.start - Vec3{0.5, 0.5, 0.5});
  Overlay overlay{std::move(label), Side::before, Overlay::Shape::box, {corner}};
  for (int axis = 0; axis < 3; ++axis) overlay.points.push_back(corner + grid.indexToWorld.axes[axis] * box.size[axis]);
  return overlay;
}

void addCrop(StepContext& step, const CellBox& box) {
  step.chain.move(Affine::translation(box.start), windowOf(step.input.grid, box.start, box.size));
  step.outcome.overlays.push_back(boxOverlay(step.input.grid, box, "crop"));
}

Step cropStepFor(const CellBox& box, int dimensions) {
  return {"crop", {{"start", toText(box.start, dimensions)}, {"size", toText(box.size, dimensions)}}};
}

Affine sourceOfResize(const Grid& input, Vec3 size) {
  const Vec3 ratio{input.size[0] / size.x, input.size[1] / size.y, input.size[2] / size.z};
  return Affine::translation((ratio - Vec3{1, 1, 1}) * 0.5) * Affine::scaling(ratio);
}

namespace {

void resize(Chain& chain, Vec3 size, detail::Smoothing smoothing) {
  Grid grid = chain.description().grid;
  const Affine toInput = sourceOfResize(grid, size);
  grid.size = checkedSize(size);
  grid.indexToWorld = grid.indexToWorld * toInput;
  if (smoothing == detail::Smoothing::triangle) return chain.regrid(toInput, grid, smoothing);
  Vec3 sigma;
  for (int axis = 0; axis < 3 && smoothing == detail::Smoothing::gaussian; ++axis) {
    sigma[axis] = std::max(toInput.axes[axis][axis] - 1, 0.) / 2;
  }
  chain.prepareResize(sigma);
  chain.move(toInput, grid);
}

}  // namespace

void addResize(Chain& chain, Vec3 size) { resize(chain, size, detail::Smoothing::gaussian); }

void addResize(StepContext& step, Vec3 size) { resize(step.chain, size, smoothingOf(step)); }

Parameter filterParameter() {
  return choiceOf("filter",
                  "The smoothing before shrinking: a Gaussian, the triangle of Pillow and gdalwarp, or none as in ITK",
                  {"gaussian", "triangle", "none"}, true);
}

detail::Smoothing smoothingOf(const StepContext& step) {
  // Whoever asks for the nearest value wants no new ones.
  const bool picks = step.chain.sampling().interpolation == Interpolation::nearest && !step.arguments.isGiven("filter");
  return picks ? detail::Smoothing::none : step.arguments.choice<detail::Smoothing>("filter");
}

Parameter sizeParameter(std::string help, Role role) {
  return {.name = "size",
          .type = ParameterType::integers,
          .help = std::move(help),
          .unit = "cells",
          .limits = {1, 1 << 28},
          .role = role,
          .adapt =
              [](Parameter& parameter, const Description& input) {
                fieldPerAxis(parameter, input);
                parameter.slider = {1, static_cast<double>(std::ranges::max(input.grid.size))};
              },
          .countsCells = true};
}

Values sizeShare(const Description& input, double share) {
  Vec3 size = sizeOf(input.grid) * share;
  for (int axis = 0; axis < 3; ++axis) size[axis] = std::ceil(size[axis]);
  return {{"size", toText(size, input.dimensions())}};
}

void onlyIn3D(Parameter& parameter, const Description& input) { parameter.offered = input.dimensions() == 3; }

Parameter detail::paddingParameter() {
  return {
      .name = "fill",
      .help =
          "What lies beyond the input, for the geometric steps next to this one too; the recipe's own fill comes first",
      .slider = {-1000, 1000},
      .advanced = true};
}

void detail::applyPadding(StepContext& step) {
  if (step.arguments.has("fill")) step.chain.fillWith(step.arguments.number("fill"));
}

}  // namespace diptych
