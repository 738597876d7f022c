#include "core/steps/intensity/intensity.h"

namespace diptych {

StepType noiseStep() {
  return {.name = "noise",
          .title = "Noise",
          .family = "intensity",
          .help = "Adds Gaussian noise",
          .kinds = imageKinds(),
          .parameters = {{.name = "sigma",
                          .help = "Its standard deviation",
                          .limits = {0, Parameter::unlimited},
                          .adapt = valueSlider(0, 0.3)}},
          .skippable = true,
          .telling =
              [](const Description& input) {
                const auto [low, high] = usualRange(input);
                return Values{{"sigma", toText((high - low) * (input.kind == Kind::picture ? 0.12 : 0.05), 2)}};
              },
          .build =
              [](StepContext& step) {
                addColourOp(step, {.kind = kernels::PointOp::Kind::noise, .key = step.random().key().value()},
                            {{.factor = step.arguments.number("sigma")}});
              }};
}

}  // namespace diptych
