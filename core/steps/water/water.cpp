#include "core/steps/water/water.h"

#include <algorithm>

#include "core/steps/labels/labels.h"
#include "core/steps/terrain/place.h"
#include "core/steps/terrain/terrain.h"

namespace diptych::detail {
namespace {

double areaOf(const Grid& grid) {
  const Vec3 cell = cellLengths(grid);
  return cell.x * cell.y * grid.size[0] * grid.size[1];
}

}  // namespace

StepType waterStepType(StepType type) {
  type.family = "water";
  type.kinds = {Kind::elevation};
  type.objection = needsOneBand;
  type.parameters.push_back(scaleParameter());
  return type;
}

Drainage drainageOf(StepContext& step) {
  warnUnlessHeights(step);
  return {step.chain, groundMetricOf(step)};
}

void continueAs(StepContext& step, const PassPtr& values, Description output) {
  const auto described = std::make_shared<Pass>(*values);
  described->description = std::move(output);
  step.chain.continueFrom(described);
}

void continueAsLabels(StepContext& step, const PassPtr& labels, std::map<std::int64_t, LabelName> names,
                      std::string quantity) {
  Description output = labelsFor(step.input, 1);
  output.encoding = labels->encoding;
  output.labelNames = std::move(names);
  output.quantity = std::move(quantity);
  continueAs(step, labels, std::move(output));
}

Parameter streamAreaParameter() {
  return {.name = "area",
          .help = "A stream begins where this much drains; by default a thousandth of the raster",
          .unit = "m²",
          .limits = {0, Parameter::unlimited},
          .logarithmic = true,
          .adapt = [](Parameter& parameter, const Description& input) {
            const double all = areaOf(input.grid), cell = all / (input.grid.size[0] * input.grid.size[1]);
            parameter.initial = toText(tidy(all / 1000));
            parameter.slider = {tidy(std::min(std::max(all / 1e5, cell), all / 1000)), tidy(all / 10)};
          }};
}

void warnOfUnscaledDefault(StepContext& step, const std::string& name) {
  if (!step.arguments.has("scale") || step.arguments.isGiven(name)) return;
  step.warn(name + "=" + step.arguments.text(name) +
            " is the default for cells of the size that the file states; give one that suits scale=.");
}

double streamAreaOf(StepContext& step) {
  warnOfUnscaledDefault(step, "area");
  step.recordValue("area", step.arguments.text("area"));
  if (!step.arguments.has("scale") && step.arguments.number("area") > areaOf(step.input.grid))
    step.warn("area=" + step.arguments.text("area") + " is more than the whole raster, so there is no stream.");
  return step.arguments.number("area");
}

}  // namespace diptych::detail
