#include "core/steps/words.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/steps/step_type.h"
#include "core/steps/validation.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

/// True for a choice, true or false; the name of a file is none, and keeps its letter case.
bool isKeyword(const std::string& op, const std::string& name, const std::string& word) {
  const auto type = std::ranges::find(stepTypes(), op, &StepType::name);
  if (type == stepTypes().end()) return false;
  const auto parameter = std::ranges::find(type->parameters, name, &Parameter::name);
  if (parameter == type->parameters.end() || parameter->type == ParameterType::file) return false;
  return parameter->type == ParameterType::boolean || std::ranges::count(parameter->choices, word) > 0;
}

[[noreturn]] void refuseBareValue(const std::string& op, const std::string& value) {
  throw usageError(op + ": the value " + value + " needs a name, as in key=" + value + "; `diptych ops " + op +
                   "` lists them.");
}

}  // namespace

void setValue(Step& step, const std::string& name, const std::string& value) {
  const std::string word = lowercase(value);
  if (name == "id") {
    step.id = value;
  } else if (name == "as" || name == "from") {
    if (value.empty()) throw usageError(step.op + ": " + name + "= needs the name of a layer.");
    (name == "as" ? step.as : step.from) = value;
  } else if (name == "enabled") {
    if (word != "true" && word != "false") {
      throw usageError(step.op + ": enabled must be true or false, not '" + value + "'.");
    }
    step.enabled = word == "true";
  } else {
    step.values[name] = isKeyword(step.op, name, word) ? word : value;
  }
}

std::vector<Step> parseSteps(const std::vector<std::string>& words) {
  Recipe recipe;
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
      if (toNumber(word) && !recipe.steps.empty()) {
        refuseBareValue(recipe.steps.back().op, word);
      }
      recipe.steps.push_back({.op = lowercase(word)});
      continue;
    }
    if (recipe.steps.empty()) throw usageError("'" + word + "' must follow the name of a step.");
    Step& step = recipe.steps.back();
    const std::string name = lowercase(word.substr(0, equals));
    const bool given = name == "as"     ? !step.as.empty()
                       : name == "from" ? !step.from.empty()
                                        : step.values.contains(name);
    if (given) throw usageError(step.op + ": " + name + " is given twice.");
    setValue(step, name, word.substr(equals + 1));
  }
  validate(recipe);
  return recipe.steps;
}

Recipe recipeOf(const std::string& words, const Sampling& sampling, std::uint64_t seed) {
  return {words.empty() ? std::vector<Step>{} : parseSteps(split(words, " ")), sampling, seed};
}

std::vector<std::string> toWords(const Recipe& recipe) {
  std::vector<std::string> words;
  Recipe written;
  for (std::size_t index = 0; index < recipe.steps.size(); ++index) {
    const Step& step = recipe.steps[index];
    // One that is switched off still passes a layer on.
    if (!step.enabled && step.as.empty() && step.from.empty()) continue;
    words.push_back(step.op);
    written.steps.push_back({.op = step.op});
    const std::string id = stepId(recipe, index);
    if (id != stepId(written, written.steps.size() - 1)) words.push_back("id=" + id);
    if (!step.from.empty()) words.push_back("from=" + step.from);
    for (const auto& [name, value] : step.values) words.push_back(join({name, value}, "="));
    if (!step.as.empty()) words.push_back("as=" + step.as);
    if (!step.enabled) words.emplace_back("enabled=false");
  }
  return words;
}

void applySetting(Recipe& recipe, const std::string& setting) {
  const std::size_t equals = setting.find('='), dot = setting.rfind('.', equals);
  if (equals == std::string::npos || dot == std::string::npos) {
    throw usageError("--set takes STEP.KEY=VALUE, not '" + setting + "'.");
  }
  const std::string wanted = setting.substr(0, dot);
  std::vector<std::string> ids;
  for (std::size_t index = 0; index < recipe.steps.size(); ++index) {
    if (ids.emplace_back(stepId(recipe, index)) != wanted) continue;
    setValue(recipe.steps[index], lowercase(setting.substr(dot + 1, equals - dot - 1)), setting.substr(equals + 1));
    return validate(recipe);
  }
  throw usageError("--set: the recipe has no step '" + wanted + "'; it has " +
                   (ids.empty() ? "none" : join(ids, ", ")) + "." + suggestion(wanted, ids));
}

}  // namespace diptych
