#include <algorithm>

#include "core/steps/terrain/terrain.h"
#include "kernels/terrain/voids.h"

namespace diptych {
namespace {

void fitDistance(Parameter& distance, const Description& input) {
  const double cell = finestCellLength(input);
  distance.measureOn(input.grid);
  distance.initial = toText(tidy(100 * cell));
  distance.slider = {tidy(cell), tidy(500 * cell)};
}

void build(StepContext& step) {
  const Grid& grid = step.input.grid;
  const double span = 2 * step.arguments.number("distance");
  const kernels::detail::VoidFilling filling = [&] {
    const Affine metric = grid.metricAt(grid.centreIndex());
    kernels::detail::VoidFilling made;
    for (kernels::detail::VoidLine& line : made.lines) {
      constexpr double rounding = 1e-6;
      line.stepLength = length(metric({1. * line.x, 1. * line.y, 0}));
      line.mostSteps = std::min<double>(span / line.stepLength + rounding, std::max(grid.size[0], grid.size[1]));
    }
    return made;
  }();

  const Encoding given = step.input.encoding;
  const bool isWide = bytesOf(given.type) > 2 && given.type != ValueType::float32;
  Pass pass{.description = step.input};
  pass.description.kind = Kind::elevation;
  pass.description.encoding = {isWide ? ValueType::float64 : ValueType::float32, true, -9999};
  if (given.hasNodata && !isInteger(given.type)) pass.description.encoding.nodata = given.nodata;
  if (isWide) pass.encoding = pass.description.encoding;
  pass.needs = around(filling.margin(0), filling.margin(1), 0);
  pass.scratchBytesPerInputCell = kernels::detail::voidScratchBytesPerCell;
  pass.effortPerCell = 40;
  pass.run = eachImage([filling](Stream& stream, const kernels::View& heights, const kernels::View& result) {
    kernels::detail::fillVoids(stream, heights, result, filling);
  });
  step.chain.append(std::move(pass));
}

std::string needsHeights(const Description& input) {
  return input.display.cyclic ? "directions have no mean; fill the voids of the heights." : needsOneBand(input);
}

}  // namespace

StepType fillVoidsStep() {
  return {.name = "fill-voids",
          .title = "Fill voids",
          .family = "terrain",
          .help = "Spans nodata between valid cells with a smooth surface",
          .kinds = {Kind::elevation},
          .parameters = {{.name = "distance",
                          .help = "Half the width of the widest void to fill; by default 100 cells",
                          .initial = "100",
                          .limits = {1e-9, 1e9},
                          .logarithmic = true,
                          .adapt = fitDistance}},
          .objection = needsHeights,
          .build = build};
}

}  // namespace diptych
