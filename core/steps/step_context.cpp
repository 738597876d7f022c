#include "core/steps/step_context.h"

namespace diptych {

StepContext::StepContext(Chain& work, const Arguments& values, const Random& random, StepOutcome& report)
    : chain(work),
      arguments(values),
      input(work.description()),
      outcome(report),
      random_(random.named("step")),
      record_{values.step()} {
  outcome.drawn = arguments.drawn();
  for (const auto& [name, text] : outcome.drawn) recordValue(name, text);
  record_.front().values.erase("p");
}

Random StepContext::random() {
  chain.dependOn(random_.key());
  return random_;
}

void StepContext::recordAs(std::vector<Step> steps) {
  outcome.drawn.clear();
  record_ = std::move(steps);
}

}  // namespace diptych
