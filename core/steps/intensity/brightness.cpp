#include "core/steps/intensity/intensity.h"

namespace diptych {

StepType brightnessStep() {
  return {.name = "brightness",
          .title = "Brightness",
          .family = "intensity",
          .help = "Multiplies the values, and adds to them",
          .kinds = imageKinds(),
          .parameters = detail::withChannelDraws(
              {factorParameter("Multiplies"),
               {.name = "shift", .help = "Is added afterwards", .initial = "0", .adapt = valueSlider(-0.5, 0.5)}}),
          .skippable = true,
          .telling = always({{"factor", "1.5"}}),
          .build = [](StepContext& step) {
            addColourOp(step, {},
                        {{.factor = step.arguments.number("factor"), .shift = step.arguments.number("shift")}});
          }};
}

}  // namespace diptych
