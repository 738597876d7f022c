#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

Parameter angleParameter(std::string name, std::string help, Adapt adapt) {
  return {.name = std::move(name),
          .help = std::move(help),
          .unit = "°",
          .initial = "0",
          .slider = {-180, 180},
          .limits = {-1e6, 1e6},
          .adapt = std::move(adapt)};
}

double stepped(const StepContext& step, double degrees) {
  const double multiple = step.arguments.has("step") ? step.arguments.number("step") : 0;
  return multiple > 0 ? std::round(degrees / multiple) * multiple + 0. : degrees;
}

double angleOf(StepContext& step, const std::string& name) {
  const double degrees = stepped(step, step.arguments.number(name));
  if (step.outcome.drawn.contains(name)) step.recordValue(name, step.outcome.drawn[name] = toText(degrees));
  return degrees;
}

/// A quarter turn of sides that are one odd and one even would land between the cells, and moves by half of one
/// instead.
Affine ontoCells(Affine map) {
  Affine whole = map;
  for (int row = 0; row < 3; ++row) {
    whole.origin[row] = std::floor(map.origin[row] + 0.25);
    for (int axis = 0; axis < 3; ++axis) {
      whole.axes[axis][row] = std::round(map.axes[axis][row]);
      if (std::abs(whole.axes[axis][row] - map.axes[axis][row]) > 1e-6) return map;
    }
  }
  return whole;
}

/// By any angle about an axis of the grid.
Affine turnInPlane(StepContext& step, int thickAxis) {
  const auto& axes = step.input.grid.indexToWorld.axes;
  const Vec3 first = normalised(axes[(thickAxis + 1) % 3]),
             normal = normalised(cross(first, axes[(thickAxis + 2) % 3]));
  const Affine plane{{{first, cross(normal, first), normal}}};
  return plane * Affine::rotation(zAxis, stepped(step, step.random().uniform(-180, 180))) * plane.inverse();
}

Affine turnOf(StepContext& step) {
  if (const auto thick = detail::thickAxisOf(step)) return turnInPlane(step, *thick);
  if (step.input.dimensions() == 3) {
    return Affine::rotation(zAxis, angleOf(step, "z")) * Affine::rotation(yAxis, angleOf(step, "y")) *
           Affine::rotation(xAxis, angleOf(step, "x"));
  }
  // Where y runs down the screen, a right-handed turn looks clockwise.
  const Space space = step.input.grid.space;
  const bool yRunsUp = space == Space::ground || space == Space::scanner;
  return Affine::rotation(zAxis, (yRunsUp ? 1 : -1) * angleOf(step, "angle"));
}

/// Holds all of the turned input. Each axis takes the parity of the one that it mostly comes from, so that a small or
/// a quarter turn does not shift the content by half a cell.
Vec3 grownSize(const Grid& grid, const Affine& turn) {
  const Affine toOutput = sourceOfMotion(grid, turn, grid.size).inverse();
  Vec3 size;
  for (int axis = 0; axis < 3; ++axis) {
    int origin = axis;
    for (int from = 0; from < 3; ++from) {
      const double share = std::abs(toOutput.axes[from][axis]);
      size[axis] += share * grid.size[from];
      if (from != axis && share > std::abs(toOutput.axes[origin][axis]) - 1e-12) origin = from;
    }
    size[axis] = std::ceil(size[axis] - 0.01);
    size[axis] += std::fmod(size[axis] + grid.size[origin], 2);
  }
  return size;
}

void build(StepContext& step) {
  const Grid& grid = step.input.grid;
  const Affine turn = turnOf(step);
  const bool grows = step.arguments.is("canvas", "grow");
  const Vec3 size = grows ? grownSize(grid, turn) : sizeOf(grid);
  const Grid output = grows ? windowOf(grid, (sizeOf(grid) - size) * 0.5, size) : grid;
  const Affine source = sourceOfMotion(grid, turn, output.size);
  step.chain.move(step.arguments.has("step") ? ontoCells(source) : source, output);
}

}  // namespace

StepType rotateStep() {
  return {
      .name = "rotate",
      .title = "Rotate",
      .family = "geometry",
      .help = "Turns the content about its centre",
      .kinds = movableKinds(),
      .parameters = {angleParameter(
                         "angle", "In 2D: counter-clockwise on screen",
                         [](Parameter& angle, const Description& input) { angle.offered = input.dimensions() == 2; }),
                     angleParameter("x", "In 3D: right-handed about the world's x axis, first", onlyIn3D),
                     angleParameter("y", "In 3D: about the y axis, second", onlyIn3D),
                     angleParameter("z", "In 3D: about the z axis, last", onlyIn3D),
                     choiceOf("canvas", "Keeps the input's size, or grows to hold the corners", {"keep", "grow"}),
                     detail::thickParameter("turns within the slices only, by any angle,"),
                     {.name = "step",
                      .help = "Rounds each angle to a multiple of this; quarter turns of square cells are then exact",
                      .unit = "°",
                      .slider = {1, 180},
                      .limits = {1e-6, 360},
                      .advanced = true}},
      .skippable = true,
      .telling = [](const Description& input) { return Values{{input.dimensions() == 3 ? "z" : "angle", "20"}}; },
      .build = build};
}

}  // namespace diptych
