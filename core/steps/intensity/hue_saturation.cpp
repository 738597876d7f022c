#include "core/steps/intensity/intensity.h"

namespace diptych {
namespace {

/// Turns and scales the two colour axes of YIQ.
void twistColours(StepContext& step, double hueDegrees, double saturation) {
  const Affine toYiq{{{{0.299, 0.596, 0.211}, {0.587, -0.274, -0.523}, {0.114, -0.321, 0.311}}}};
  const Affine twist =
      toYiq.inverse() * Affine::rotation(xAxis, -hueDegrees) * Affine::scaling({1, saturation, saturation}) * toYiq;
  kernels::PointOp op{.kind = kernels::PointOp::Kind::matrix};
  for (int entry = 0; entry < 9; ++entry) op.matrix[entry] = twist.axes[entry % 3][entry / 3];
  addColourOp(step, op);
}

std::string needsColour(const Description& input) {
  return input.colourChannels() == 3 ? "" : "it needs red, green and blue; put `channels to=rgb` before it.";
}

}  // namespace

StepType hueStep() {
  return {.name = "hue",
          .title = "Hue",
          .family = "intensity",
          .help = "Turns colours round the colour wheel",
          .kinds = {Kind::picture},
          .parameters = {{.name = "angle",
                          .help = "How far",
                          .unit = "°",
                          .initial = "0",
                          .slider = {-180, 180},
                          .limits = {-1e6, 1e6}}},
          .skippable = true,
          .telling = always({{"angle", "90"}}),
          .objection = needsColour,
          .build = [](StepContext& step) { twistColours(step, step.arguments.number("angle"), 1); }};
}

StepType saturationStep() {
  return {.name = "saturation",
          .title = "Saturation",
          .family = "intensity",
          .help = "Makes colours stronger or paler",
          .kinds = {Kind::picture},
          .parameters = {factorParameter("0 gives grey")},
          .skippable = true,
          .telling = always({{"factor", "0.25"}}),
          .objection = needsColour,
          .build = [](StepContext& step) { twistColours(step, 0, step.arguments.number("factor")); }};
}

}  // namespace diptych
