#include <algorithm>

#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

struct Window {
  Vec3 start, size;
};

/// The cells whose centres lie within the bounds.
Window windowOfBounds(const StepContext& step) {
  const int dimensions = step.input.dimensions();
  const std::vector<double>& given = step.arguments.numbers("bounds");
  if (std::ssize(given) != 2L * dimensions) {
    refuse("bounds needs " + toText(2 * dimensions) + " numbers: the low corner's coordinates, then the high one's.");
  }
  const Affine& indexToWorld = step.input.grid.indexToWorld;
  Bounds world{indexToWorld.origin, indexToWorld.origin};
  for (int axis = 0; axis < dimensions; ++axis) {
    std::tie(world.low[axis], world.high[axis]) = std::minmax(given[axis], given[dimensions + axis]);
  }
  const Bounds cells = world.mapped(indexToWorld.inverse());
  Window window{{}, {1, 1, 1}};
  for (int axis = 0; axis < dimensions; ++axis) {
    window.start[axis] = std::ceil(cells.low[axis] - 1e-6);
    window.size[axis] = std::floor(cells.high[axis] + 1e-6) + 1 - window.start[axis];
    if (window.size[axis] < 1) refuse("the bounds hold no cell's centre; widen them.");
  }
  return window;
}

Window windowOfSize(const StepContext& step) {
  const Arguments& given = step.arguments;
  const int dimensions = step.input.dimensions();
  if (!given.has("size")) refuse("it needs size= or bounds=.");
  Window window{.size = given.perAxis("size", dimensions, 1)};
  if (given.has("start")) {
    if (given.isGiven("position")) refuse("give position or start, not both.");
    window.start = given.perAxis("start", dimensions, 0);
    return window;
  }
  const Vec3 position = given.perAxis("position", dimensions, 0);
  for (int axis = 0; axis < 3; ++axis) {
    window.start[axis] = std::round(position[axis] * (step.input.grid.size[axis] - window.size[axis]));
  }
  return window;
}

void build(StepContext& step) {
  const Arguments& given = step.arguments;
  if (given.has("bounds") && (given.has("size") || given.has("start") || given.isGiven("position"))) {
    refuse("give bounds alone, without size, start or position.");
  }
  const Window asked = given.has("bounds") ? windowOfBounds(step) : windowOfSize(step);
  Window inside;
  for (int axis = 0; axis < 3; ++axis) {
    inside.start[axis] = std::max(asked.start[axis], 0.);
    inside.size[axis] =
        std::min<double>(asked.start[axis] + asked.size[axis], step.input.grid.size[axis]) - inside.start[axis];
  }
  const int dimensions = step.input.dimensions();
  const auto where = [&] {
    return "the crop of " + toText(asked.size, dimensions) + " cells from " + toText(asked.start, dimensions) +
           " against an input of " + toText(sizeOf(step.input.grid), dimensions);
  };
  const bool missesAll = std::min({inside.size.x, inside.size.y, inside.size.z}) < 1;
  if (missesAll && !given.is("outside", "pad")) refuse(where() + " lies wholly outside it.");
  if (missesAll) step.warn(where() + " lies wholly outside it.");
  if (given.is("outside", "error") && inside.size != asked.size) {
    refuse(where() + " reaches outside it; use outside=pad or outside=trim.");
  }
  const Window& window = given.is("outside", "trim") ? inside : asked;
  addCrop(step, window.start, window.size);
}

Values halfOf(const Description& input) {
  Vec3 size = sizeOf(input.grid) * 0.5;
  for (int axis = 0; axis < 3; ++axis) size[axis] = std::ceil(size[axis]);
  return {{"size", toText(size, input.dimensions())}};
}

}  // namespace

StepType cropStep() {
  const auto centred = [](Parameter& position, const Description& input) {
    fieldPerAxis(position, input);
    position.initial = toText({0.5, 0.5, 0.5}, input.dimensions());
  };
  Parameter start = sizeParameter("The first cell, in place of a position", Role::boxStart);
  start.name = "start";
  start.limits = {-(1 << 28), 1 << 28};
  start.advanced = true;
  return {
      .name = "crop",
      .title = "Crop",
      .family = "geometry",
      .help = "Cuts out a box, or pads to it; what is kept stays in place in the world",
      .kinds = movableKinds(),
      .parameters = {sizeParameter("The size of the result", Role::boxSize),
                     {.name = "position",
                      .type = ParameterType::numbers,
                      .help = "From 0 at the start of each axis to 1 at its end",
                      .initial = "0.5",
                      .limits = {0, 1},
                      .adapt = centred},
                     start,
                     {.name = "bounds",
                      .type = ParameterType::numbers,
                      .help = "In place of a size: the low corner, then the high one, in world coordinates",
                      .advanced = true},
                     choiceOf("outside", "What to do where the box leaves the input", {"pad", "error", "trim"}, true)},
      .telling = halfOf,
      .build = build};
}

}  // namespace diptych
