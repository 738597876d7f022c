#include "core/steps/intensity/intensity.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  // The inverted curve is the plain one, measured down from the maximum.
  const bool inverted = step.arguments.flag("invert");
  std::vector<Line> lines;
  for (const Statistics& channel : colourStatistics(step)) {
    const double span = channel.maximum > channel.minimum ? channel.maximum - channel.minimum : 1;
    lines.push_back({.pivot = inverted ? channel.maximum : channel.minimum, .factor = (inverted ? -1 : 1) / span});
  }
  addColourOp(step,
              {.kind = kernels::PointOp::Kind::power, .exponent = static_cast<float>(step.arguments.number("value"))},
              lines);
}

}  // namespace

StepType gammaStep() {
  return {.name = "gamma",
          .title = "Gamma",
          .family = "intensity",
          .help = "Bends the values along a power curve between their minimum and maximum",
          .kinds = imageKinds(),
          .parameters = {{.name = "value",
                          .help = "Above 1 darkens",
                          .initial = "1",
                          .slider = {0.2, 5},
                          .limits = {0.01, 100},
                          .logarithmic = true},
                         flagOf("invert", "Bends from the bright end instead")},
          .skippable = true,
          .telling = always({{"value", "2.2"}}),
          .build = build};
}

}  // namespace diptych
