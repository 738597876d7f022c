#include <algorithm>

#include "core/engine/passes/filter_pass.h"
#include "core/steps/declare.h"

namespace diptych {
namespace {

constexpr double widestSigmaCells = 2048;

void build(StepContext& step) {
  if (step.input.display.cyclic)
    step.warn("it averages directions across north, where they wrap; blur the heights instead.");
  const Grid& grid = step.input.grid;
  const Vec3 sigma = step.arguments.perAxis("sigma", step.input.dimensions(), 0);
  const bool inCells = step.arguments.is("unit", "cells");
  const Vec3 cell = inCells ? Vec3{1, 1, 1} : cellLengths(grid);
  Vec3 sigmaCells{sigma.x / cell.x, sigma.y / cell.y, sigma.z / cell.z};
  if (const double widest = std::max({sigmaCells.x, sigmaCells.y, sigmaCells.z}); widest > widestSigmaCells) {
    refuse("sigma comes to " + toText(widest, 4) + " cells, and the limit is " + toText(widestSigmaCells) +
           "; resample the data first.");
  }
  if (inCells || !grid.crs.geographic) return step.chain.append(blurPass(step.input, sigmaCells));

  // Cells narrow towards the poles, where the whole row is as far as a blur can reach.
  const auto rowSigma = [grid, metres = sigma.x](std::int64_t row) {
    const double width = length(grid.metricAt({grid.centreIndex().x, static_cast<double>(row), 0}).axes[0]);
    return std::min(metres / width, widestSigmaCells);
  };
  sigmaCells.x = std::max(rowSigma(0), rowSigma(grid.size[1] - 1));
  step.chain.append(blurPass(step.input, sigmaCells, rowSigma));
}

void fitSigma(Parameter& sigma, const Description& input) {
  sigma.measureOn(input.grid);
  sigma.initial = toText(finestCellLength(input), 2);
  sigma.slider = {0, tidy(20 * finestCellLength(input))};
}

}  // namespace

StepType blurStep() {
  return {.name = "blur",
          .title = "Blur",
          .family = "intensity",
          .help = "Gaussian smoothing, which keeps nodata out of its averages",
          .kinds = imageKinds(),
          .parameters = {{.name = "sigma",
                          .type = ParameterType::numbers,
                          .help = "The standard deviation, for all axes or for each; by default about one cell",
                          .limits = {0, Parameter::unlimited},
                          .count = 1,
                          .adapt = fitSigma},
                         choiceOf("unit", "What sigma is measured in", {"world", "cells"}, true)},
          .skippable = true,
          .telling = [](const Description& input) { return Values{{"sigma", toText(3 * finestCellLength(input), 2)}}; },
          .build = build};
}

}  // namespace diptych
