#include <algorithm>
#include <cmath>

#include "core/data/place_text.h"
#include "core/steps/terrain/place.h"
#include "core/steps/water/water.h"

namespace diptych {
namespace {

struct Outlet {
  std::array<std::int64_t, 2> cell{};
  double area = 0, distance = 0;
};

/// Of equal ones, the nearest.
Outlet largestFlowNear(StepContext& step, const PassPtr& areas, const Region& cell, double snapMetres) {
  constexpr std::int64_t cellsPerRead = 1 << 18;
  const Affine metric = detail::groundMetricOf(step)(cell.begin[yAxis]), toCells = metric.inverse();
  const auto reach = [&](int axis) {
    return std::min<double>(snapMetres * std::hypot(toCells.axes[0][axis], toCells.axes[1][axis]) + 1, 1 << 29);
  };
  const Region around = intersection(cell.grown(reach(xAxis), reach(yAxis), 0), areas->whole());
  const std::int64_t rows = divideUp(cellsPerRead, around.size(xAxis));
  Outlet best;
  for (std::int64_t top = around.begin[yAxis]; top < around.end[yAxis]; top += rows) {
    const Tile tile = step.read(areas, intersection(around, around.with(yAxis, top, top + rows)));
    const kernels::View view = tile.firstView();
    for (int y = view.box.begin[1]; y < view.box.end[1]; ++y) {
      for (int x = view.box.begin[0]; x < view.box.end[0]; ++x) {
        const double area = view.load(view.offset(x, y, 0));
        if (!(area >= best.area)) continue;
        const double distance = length(metric.direction({1. * x - cell.begin[xAxis], 1. * y - cell.begin[yAxis], 0}));
        if (distance <= snapMetres && (area > best.area || distance < best.distance)) best = {{x, y}, area, distance};
      }
    }
  }
  return best;
}

void build(StepContext& step) {
  const detail::Drainage drainage = detail::drainageOf(step);
  if (!step.arguments.has("at")) return detail::continueAsLabels(step, drainage.basins(), {}, "basin");

  const Region cell = detail::cellAtPlace(step);
  detail::warnOfUnscaledDefault(step, "snap");
  const double snap = step.arguments.number("snap");
  Outlet outlet;
  if (step.measures()) {
    outlet = largestFlowNear(step, drainage.areasDrained(), cell, snap);
    if (outlet.area == 0) refuse("there is only nodata within snap= of that place.");
    const Grid& grid = step.input.grid;
    const Vec3 world = grid.indexToWorld({1. * outlet.cell[0], 1. * outlet.cell[1], 0});
    const std::string area = outlet.area < 1e5 ? toText(outlet.area, 5) + " m²" : toText(outlet.area / 1e6, 5) + " km²";
    step.outcome.remarks.push_back(area + " drain through " + detail::placeText(grid, world) + ".");
    step.outcome.overlays.push_back({.label = "outlet", .side = Side::after, .points = {world}});
  }
  detail::continueAsLabels(step, drainage.catchmentOf(outlet.cell, Key{}.with(cell.begin, snap)),
                           {{1, {"catchment", {{0x2e, 0x9b, 0xff}}}}});
}

void fitSnap(Parameter& parameter, const Description& input) {
  const Vec3 cell = cellLengths(input.grid);
  parameter.initial = toText(tidy(3 * std::max(cell.x, cell.y)));
  lengthSlider(0, 0.05)(parameter, input);
}

/// Whoever points with the mouse hits a river within a hundredth of the map.
Values tellingPlace(const Description& input) {
  return {{"at", detail::middleOf(input)},
          {"snap", toText(tidy(std::max(extentOf(input) / 100, 3 * finestCellLength(input))))}};
}

}  // namespace

StepType catchmentStep() {
  return detail::waterStepType(
      {.name = "catchment",
       .title = "Catchment",
       .help = "Labels the watershed above a point, or without one every basin",
       .parameters = {detail::placeParameter("The outlet"),
                      {.name = "snap",
                       .help = "The outlet moves to the largest flow within this distance; by default three cells",
                       .limits = {0, 1e8},
                       .adapt = fitSnap}},
       .telling = tellingPlace,
       .build = build});
}

}  // namespace diptych
