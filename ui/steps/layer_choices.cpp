#include "ui/steps/layer_choices.h"

#include "core/steps/step_type.h"
#include "ui/style/text.h"

namespace diptych {

QString titleOf(const detail::LayerChoice& choice, const Recipe& recipe) {
  return choice.name.empty() && choice.step ? stepTitle(recipe, *choice.step) : toQt(choice.name);
}

QString stepTitle(const Recipe& recipe, std::size_t index) {
  return toQt(findStepType(recipe.steps[index].op).title) + QString(", step %1").arg(index + 1);
}

}  // namespace diptych
