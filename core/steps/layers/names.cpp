#include "core/steps/layers/names.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/steps/layers/formula_text.h"
#include "core/steps/step_type.h"

namespace diptych {
namespace {

bool startsName(char letter) {
  return letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}
bool isFormulaWord(const std::string& name) { return std::ranges::count(formulaWords(), name, &FormulaWord::word) > 0; }

}  // namespace

bool detail::continuesName(char letter) { return startsName(letter) || (letter >= '0' && letter <= '9'); }

std::string whyNoLayerName(const std::string& name) {
  const std::string start = "'" + name + "' cannot name a layer: ";
  if (name.empty() || !startsName(name.front()) || !std::ranges::all_of(name, detail::continuesName)) {
    return start + "use the letters a to z, digits and _, and no digit first.";
  }
  if (name == inputLayer || name == labelsLayer) return start + "that layer is always there.";
  return isFormulaWord(name) ? start + "it is a word of formulas." : "";
}

std::vector<std::string> layersUsedBy(const Step& step) {
  const auto type = std::ranges::find(stepTypes(), step.op, &StepType::name);
  if (type == stepTypes().end()) return {};
  std::vector<std::string> names;
  for (const Parameter& parameter : type->parameters) {
    const auto value = step.values.find(parameter.name);
    if (value == step.values.end()) continue;
    if (parameter.type == ParameterType::layer) names.push_back(value->second);
    if (parameter.type == ParameterType::layers) {
      for (const std::string& name : split(value->second, ",")) names.push_back(trimmed(name));
    }
    if (parameter.type == ParameterType::formula) {
      std::ranges::remove_copy_if(namesIn(value->second), std::back_inserter(names), isFormulaWord);
    }
  }
  return names;
}

}  // namespace diptych
