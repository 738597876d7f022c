#include <algorithm>

#include "core/engine/passes/filter_pass.h"
#include "core/engine/passes/gaussian.h"
#include "core/engine/passes/opacity.h"
#include "core/steps/declare.h"
#include "core/steps/intensity/intensity.h"
#include "core/steps/neighbourhood.h"

namespace diptych {
namespace {

constexpr double widestSigmaCells = 2048;

Vec3 sigmaOf(StepContext& step) {
  Vec3 sigma = step.arguments.perAxis("sigma", step.input.dimensions(), 0);
  const Interval range = step.arguments.range("sigma");
  if (!step.arguments.flag("each-axis") || step.arguments.numbers("sigma").size() > 1 || range.low == range.high)
    return sigma;
  Random random = step.random();
  for (int axis = 1; axis < step.input.dimensions(); ++axis) sigma[axis] = random.uniform(range.low, range.high);
  step.recordValue("sigma", step.outcome.drawn["sigma"] = toText(sigma, step.input.dimensions()));
  return sigma;
}

void addBlur(StepContext& step, const detail::Mixing& blur) {
  Pass blurred =
      *detail::byOpacity(step.chain.key().with("blurred"), step.chain.withNanDeclared(step.chain.image()), blur, true);
  blurred.description = step.input;
  step.chain.continueFrom(std::make_shared<Pass>(std::move(blurred)));
}

void build(StepContext& step) {
  if (step.input.display.cyclic)
    step.warn("it averages directions across north, where they wrap; blur the heights instead.");
  detail::addGaussianBlur(step, sigmaOf(step), step.arguments.is("unit", "cells"));
}

void fitSigma(Parameter& sigma, const Description& input) {
  sigma.measureOn(input.grid);
  sigma.initial = toText(finestCellLength(input), 2);
  sigma.slider = {0, tidy(20 * finestCellLength(input))};
}

}  // namespace

void detail::addGaussianBlur(StepContext& step, Vec3 sigma, bool inCells) {
  const Grid& grid = step.input.grid;
  const Vec3 cell = inCells ? Vec3{1, 1, 1} : cellLengths(grid);
  Vec3 sigmaCells{sigma.x / cell.x, sigma.y / cell.y, sigma.z / cell.z};
  if (const double widest = std::max({sigmaCells.x, sigmaCells.y, sigmaCells.z}); widest > widestSigmaCells) {
    refuse("sigma comes to " + toText(widest, 4) + " cells, and the limit is " + toText(widestSigmaCells) +
           "; resample the data first.");
  }
  if (inCells || !grid.crs.geographic)
    return addBlur(step, [&](Key key, const PassPtr& values) { return detail::gaussian(key, values, sigmaCells); });

  // Cells narrow towards the poles, where the whole row is as far as a blur can reach.
  const auto rowSigma = [grid, metres = sigma.x](std::int64_t row) {
    const double width = length(grid.metricAt({grid.centreIndex().x, static_cast<double>(row), 0}).axes[0]);
    return std::min(metres / width, widestSigmaCells);
  };
  sigmaCells.x = std::max(rowSigma(0), rowSigma(grid.size[1] - 1));
  addBlur(step, [&](Key key, const PassPtr& values) {
    return withInput(values, key, blurPass(values->description, sigmaCells, rowSigma));
  });
}

StepType blurStep() {
  return {.name = "blur",
          .title = "Blur",
          .family = "intensity",
          .help = "Gaussian smoothing, which keeps nodata out of its averages",
          .kinds = imageKinds(),
          .parameters = detail::withChannelDraws(
              {{.name = "sigma",
                .type = ParameterType::numbers,
                .help = "The standard deviation, for all axes or for each; by default about one cell",
                .limits = {0, Parameter::unlimited},
                .count = 1,
                .adapt = fitSigma},
               choiceOf("unit", "What sigma is measured in", {"world", "cells"}, true),
               detail::advanced(flagOf("each-axis", "Draws from one range for each axis anew"))}),
          .skippable = true,
          .telling = [](const Description& input) { return Values{{"sigma", toText(3 * finestCellLength(input), 2)}}; },
          .build = build};
}

}  // namespace diptych
