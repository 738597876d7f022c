#include <algorithm>

#include "core/steps/geometry/geometry.h"
#include "kernels/intensity/strips.h"

namespace diptych {
namespace {

using kernels::detail::PerspectiveField;
using Corners = std::array<Vec3, 4>;

/// As torchvision's RandomPerspective draws them, clockwise from the top left: each moves inwards by whole cells.
std::vector<double> drawCorners(Vec3 size, double amount, Random random) {
  std::vector<double> corners;
  for (const auto& [right, bottom] : {std::pair{false, false}, {true, false}, {true, true}, {false, true}}) {
    for (const int axis : {xAxis, yAxis}) {
      const double inwards = random.whole(0, std::floor(amount * std::floor(size[axis] / 2)));
      corners.push_back((axis == xAxis ? right : bottom) ? size[axis] - 1 - inwards : inwards);
    }
  }
  return corners;
}

/// In homogeneous coordinates, from the unit vectors and their sum to the corners.
Affine ontoCorners(const Corners& corners) {
  const Affine three{{corners[0], corners[1], corners[2]}};
  return three * Affine::scaling(three.inverse()(corners[3]));
}

bool isConvex(const Corners& corners) {
  for (int i = 0; i < 4; ++i) {
    if (!(Affine{{corners[i], corners[(i + 1) % 4], corners[(i + 2) % 4]}}.determinant() > 0)) return false;
  }
  return true;
}

Bounds reachOf(const PerspectiveField& map, const Bounds& bounds) {
  Bounds result = bounds;
  bool leavesGrid = false;
  Bounds nodes = bounds.grown({1, 1, 0});
  for (int axis = 0; axis < 2; ++axis) {
    leavesGrid |= bounds.low[axis] < 0 || bounds.high[axis] > map.size[axis] - 1;
    for (double* end : {&nodes.low[axis], &nodes.high[axis]}) *end = std::clamp(*end, 0., map.size[axis] - 1);
  }
  for (int axis = 0; axis < 2; ++axis) {
    // Beyond the grid nothing moves.
    Interval range = leavesGrid ? Interval{bounds.low[axis], bounds.high[axis]} : Interval{INFINITY, -INFINITY};
    for (const double x : {nodes.low.x, nodes.high.x}) {
      for (const double y : {nodes.low.y, nodes.high.y}) {
        const double source = map.source(axis, x, y);
        const double farthest = map.row(2, x, y) < PerspectiveField::leastDepth ? 2 * map.size[axis] + 8 : source;
        range = {std::min(range.low, source - 1), std::max(range.high, farthest + 1)};
      }
    }
    std::tie(result.low[axis], result.high[axis]) = std::pair{range.low, range.high};
  }
  return result;
}

void build(StepContext& step) {
  const Arguments& given = step.arguments;
  const Vec3 size = sizeOf(step.input.grid);
  // Positions are measured from the first cell's outer corner, as in torchvision.
  const auto cornersAt = [](const std::vector<double>& numbers) {
    Corners corners;
    for (std::size_t i = 0; i < 4; ++i) corners[i] = {numbers[2 * i] - 0.5, numbers[2 * i + 1] - 0.5, 1};
    return corners;
  };
  const std::vector<double> still = drawCorners(size, 0, step.random());
  std::vector<double> moved = given.has("corners") ? given.numbers("corners") : still;
  if (moved.size() != 8 || !isConvex(cornersAt(moved)))
    refuse("corners needs x and y of the four corners of a convex shape, clockwise from the top left.");
  for (int attempt = 0; attempt < 10 && !given.has("corners"); ++attempt) {
    const auto drawn = drawCorners(size, given.number("amount"), step.random().named(std::to_string(attempt)));
    if (!isConvex(cornersAt(drawn))) continue;
    moved = drawn;
    break;
  }
  step.recordAs({{"perspective", {{"corners", toText(moved)}}}});
  if (moved == still) return;

  const Affine homography = ontoCorners(cornersAt(still)) * ontoCorners(cornersAt(moved)).inverse();
  PerspectiveField map{.size = {size.x, size.y}};
  map.matrix = toIndexMap(homography).linear;
  Pass field{.key = Key{}.with("perspective", size.x, size.y, moved),
             .description = {.kind = Kind::volume,
                             .grid = {{step.input.grid.size[0], step.input.grid.size[1], 1}},
                             .channels = 4},
             .run = [map](Stream& stream, const Tiles&, const Tile& tile) {
               PerspectiveField cells = map;
               cells.output = tile.firstView();
               forEachStrip(stream, cells.output.box, cells);
             }};
  BendStage stage{.bend = {.kind = kernels::Bend::Kind::linearField},
                  .toLocal = Affine::scaling({1, 1, 0}),
                  .field = std::make_shared<Pass>(std::move(field)),
                  .reach = [map](const Bounds& bounds) { return reachOf(map, bounds); }};
  stage.bend.fieldToCells = toIndexMap({}).narrow;
  step.chain.bend(std::move(stage));
}

}  // namespace

StepType perspectiveStep() {
  return {.name = "perspective",
          .title = "Perspective",
          .family = "geometry",
          .help = "Tilts each slice at random, as torchvision's RandomPerspective does",
          .kinds = movableKinds(),
          .parameters = {{.name = "amount",
                          .help = "How far each corner may move inwards, as a share of half the side",
                          .initial = "0.5",
                          .limits = {0, 1}},
                         {.name = "corners",
                          .type = ParameterType::numbers,
                          .help = "In place of a draw: x and y of where the corners go, clockwise from the top left",
                          .unit = "cells",
                          .limits = {-1e8, 1e8},
                          .advanced = true,
                          .countsCells = true}},
          .skippable = true,
          .objection = [](const Description& input) -> std::string {
            return input.grid.size[0] > 1 && input.grid.size[1] > 1 ? "" : "it takes more than one row and column.";
          },
          .build = build};
}

}  // namespace diptych
