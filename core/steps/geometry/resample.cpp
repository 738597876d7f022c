#include <algorithm>
#include <cmath>

#include "core/engine/passes/reprojection.h"
#include "core/steps/geometry/geometry.h"
#include "core/steps/terrain/edge_slope.h"

namespace diptych {
namespace {

/// A length this near a whole number of cells is that number.
constexpr double roundingCells = 1e-6;

/// The box around a grid on axes that are square to each other. The first stays, and so does the plane of the slices.
Grid withoutShear(const Grid& grid) {
  Grid square = grid;
  std::array<Vec3, 3>& axes = square.indexToWorld.axes;
  for (int axis = 1; axis < 3; ++axis) {
    for (int earlier = 0; earlier < axis; ++earlier) {
      axes[axis] = axes[axis] - axes[earlier] * (dot(axes[axis], axes[earlier]) / dot(axes[earlier], axes[earlier]));
    }
  }
  const Bounds centres =
      Bounds::of(Description{.grid = grid}.whole()).mapped(square.indexToWorld.inverse() * grid.indexToWorld);
  Vec3 start, size;
  for (int axis = 0; axis < 3; ++axis) {
    start[axis] = std::round(centres.low[axis]);
    size[axis] = std::round(centres.high[axis]) - start[axis] + 1;
  }
  return windowOf(square, start, size);
}

bool isAlongWorldAxes(const Grid& grid) { return grid.indexToWorld.axes[0].y == 0 && grid.indexToWorld.axes[1].x == 0; }

/// The cells of exactly `ratio` of a grid's own whose centres lie in it. A map's edges fall on multiples of them.
Grid withExactCells(const Grid& grid, Vec3 ratio, int dimensions) {
  Affine toOld = Affine::scaling(ratio);
  Vec3 size = sizeOf(grid);
  for (int axis = 0; axis < dimensions; ++axis) {
    double firstEdge = 0, cells = std::round(size[axis] / ratio[axis]);
    if (grid.space == Space::ground && isAlongWorldAxes(grid) && axis != zAxis) {
      const double cell = grid.indexToWorld.axes[axis][axis] * ratio[axis];
      const double start = grid.indexToWorld({-0.5, -0.5, 0})[axis] / cell;
      firstEdge = std::ceil(start - 0.5 - roundingCells) - start;
      cells = std::ceil(size[axis] / ratio[axis] - firstEdge - 0.5 - roundingCells);
    }
    toOld.origin[axis] = (firstEdge + 0.5) * ratio[axis] - 0.5;
    size[axis] = std::max(cells, 1.);
  }
  Grid result = grid;
  result.size = checkedSize(size);
  result.indexToWorld = grid.indexToWorld * toOld;
  return result;
}

void warnOfBentSpacing(StepContext& step, const Grid& grid, Vec3 size, Vec3 wanted) {
  constexpr double noticeableShare = 0.01;
  std::vector<std::string> lengths;
  bool bent = false;
  for (int axis = 0; axis < step.input.dimensions(); ++axis) {
    const double cell = cellLengths(grid)[axis] * sizeOf(grid)[axis] / size[axis];
    bent = bent || std::abs(cell / wanted[axis] - 1) > noticeableShare;
    lengths.push_back(toText(cell, 3));
  }
  if (!bent) return;
  step.warn("cells are " + join(lengths, " x ") + " " + grid.lengthUnit() +
            ", so that they fill the extent; choose with keep=spacing or keep=extent.");
}

void resampleLike(StepContext& step) {
  for (const std::string other : {"spacing", "keep", "axes"}) {
    if (step.arguments.isGiven(other)) refuse("like= gives the whole grid; leave out " + other + "=.");
  }
  step.moveOnto(step.arguments.text("like"), smoothingOf(step));
}

void resample(StepContext& step) {
  const Arguments& given = step.arguments;
  if (given.has("like")) return resampleLike(step);
  const bool squares = given.is("axes", "orthogonal");
  if (!squares && !given.has("spacing")) refuse("it needs spacing=, or like= with the name of a layer.");
  const int dimensions = step.input.dimensions();
  Grid grid = squares ? withoutShear(step.input.grid) : step.input.grid;

  step.warnOfMixedLabels(step.chain.image());
  if (given.has("spacing")) {
    const Vec3 spacing = given.perAxis("spacing", dimensions, 1), now = cellLengths(grid);
    Vec3 size = sizeOf(grid), ratio{1, 1, 1};
    for (int axis = 0; axis < dimensions; ++axis) {
      size[axis] = std::max(std::round(size[axis] * now[axis] / spacing[axis]), 1.);
      ratio[axis] = spacing[axis] / now[axis];
    }
    if (!given.isGiven("keep")) warnOfBentSpacing(step, grid, size, spacing);
    if (given.is("keep", "spacing")) {
      grid = withExactCells(grid, ratio, dimensions);
    } else if (squares) {
      grid.indexToWorld = grid.indexToWorld * sourceOfResize(grid, size);
      grid.size = checkedSize(size);
    } else {
      addResize(step, size);
      return detail::continueSlopeAtEdges(step);
    }
  }
  // Squaring the axes makes no cell longer.
  const detail::Smoothing smoothing = given.has("spacing") ? smoothingOf(step) : detail::Smoothing::none;
  step.chain.regrid(step.input.grid.indexToWorld.inverse() * grid.indexToWorld, grid, smoothing);
  if (!squares) detail::continueSlopeAtEdges(step);
}

void build(StepContext& step) {
  const PassPtr input = step.chain.withoutEngine().image();
  resample(step);
  // Polygons are drawn anew, and not picked from the cells that they had.
  if (detail::isPolygons(*input)) step.chain.continueFrom(detail::rasterisedOn(*input, step.chain.description().grid));
}

void fitSpacing(Parameter& spacing, const Description& input) {
  spacing.measureOn(input.grid);
  spacing.slider = {tidy(finestCellLength(input) / 2), tidy(finestCellLength(input) * 16)};
}

}  // namespace

StepType resampleStep() {
  return {
      .name = "resample",
      .title = "Resample",
      .family = "geometry",
      .help = "Puts the data on cells of another length, or on the grid of a layer",
      .kinds = movableKinds(),
      .parameters = {{.name = "spacing",
                      .type = ParameterType::numbers,
                      .help = "The length of a cell, for all axes or for each",
                      .limits = {1e-9, 1e9},
                      .logarithmic = true,
                      .count = 1,
                      .adapt = fitSpacing},
                     {.name = "like",
                      .type = ParameterType::layer,
                      .help = "In place of a spacing: the layer whose grid to take"},
                     choiceOf("keep",
                              "The extent, for which the spacing bends a little; or exactly the spacing, with a map's "
                              "edges on its multiples",
                              {"extent", "spacing"}, true),
                     choiceOf("axes", "Orthogonal removes a shear, such as that of a tilted gantry",
                              {"own", "orthogonal"}, true),
                     filterParameter()},
      .telling = [](const Description& input) { return Values{{"spacing", toText(4 * finestCellLength(input), 2)}}; },
      .build = build};
}

}  // namespace diptych
