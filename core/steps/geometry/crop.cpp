#include <algorithm>

#include "core/data/text.h"
#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

/// The cells whose centres lie within the bounds.
CellBox boxOfBounds(const StepContext& step) {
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
  CellBox box{{}, {1, 1, 1}};
  for (int axis = 0; axis < dimensions; ++axis) {
    box.start[axis] = std::ceil(cells.low[axis] - 1e-6);
    box.size[axis] = std::floor(cells.high[axis] + 1e-6) + 1 - box.start[axis];
    if (box.size[axis] < 1) refuse("the bounds hold no cell's centre; widen them.");
  }
  return box;
}

CellBox boxOfSize(StepContext& step) {
  const Arguments& given = step.arguments;
  const int dimensions = step.input.dimensions();
  if (!given.has("size")) refuse("it needs size= or bounds=.");
  CellBox box{.size = given.perAxis("size", dimensions, 1)};
  if (given.has("start")) {
    if (given.isGiven("position")) refuse("give position or start, not both.");
    box.start = given.perAxis("start", dimensions, 0);
    return box;
  }
  const Vec3 position = given.perAxis("position", dimensions, 0);
  if (const Interval range = given.range("position");
      given.numbers("position").size() == 1 && range.low != range.high) {
    const std::vector<std::string> each(dimensions, toText(range.low) + ".." + toText(range.high));
    step.outcome.warnings.add({.cause = "one draw places all axes, so every crop lies on the diagonal.",
                               .remedy = {"For any place, give position=" + join(each, ",") + "."}});
  }
  for (int axis = 0; axis < 3; ++axis) {
    box.start[axis] = std::round(position[axis] * (step.input.grid.size[axis] - box.size[axis]));
  }
  return box;
}

void build(StepContext& step) {
  const Arguments& given = step.arguments;
  if (given.has("bounds") && (given.has("size") || given.has("start") || given.isGiven("position"))) {
    refuse("give bounds alone, without size, start or position.");
  }
  const CellBox asked = given.has("bounds") ? boxOfBounds(step) : boxOfSize(step);
  CellBox inside;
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
  const CellBox& box = given.is("outside", "trim") ? inside : asked;
  addCrop(step, box);
  detail::applyPadding(step);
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
                     choiceOf("outside", "What to do where the box leaves the input", {"pad", "error", "trim"}, true),
                     detail::paddingParameter()},
      .telling = [](const Description& input) { return sizeShare(input, 0.5); },
      .build = build};
}

}  // namespace diptych
