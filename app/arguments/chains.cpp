#include "app/arguments/chains.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/errors.h"
#include "core/data/text.h"
#include "core/steps/former_presets.h"
#include "core/steps/json.h"
#include "core/steps/presets.h"
#include "core/steps/words.h"

namespace diptych {
namespace {

using Words = std::vector<CommandLine::Word>;

bool givesSteps(const CommandLine::Word& word) {
  return word.option.empty() || word.option == "--recipe" || word.option == "--preset";
}

/// The words before each `-o`, and last those after the final one.
std::vector<Words> splitAtOutputs(const CommandLine& line) {
  std::vector<Words> chains(1);
  for (const CommandLine::Word& word : line.words()) {
    if (word.option == "-o") {
      chains.emplace_back();
    } else {
      chains.back().push_back(word);
    }
  }
  return chains;
}

Recipe presentPreset(const std::string& name) { return findPreset(name).recipe; }

Recipe stepsOf(const Words& words, Recipe (*presetNamed)(const std::string&) = presentPreset) {
  Recipe recipe;
  std::vector<std::string> typed;
  const auto takeTyped = [&] {
    std::ranges::move(parseSteps(typed), std::back_inserter(recipe.steps));
    typed.clear();
  };
  for (const CommandLine::Word& word : words) {
    if (word.option.empty()) {
      typed.push_back(word.value);
    } else if (givesSteps(word)) {
      takeTyped();
      const bool isFile = word.option == "--recipe";
      Recipe stored = isFile ? loadRecipe(word.value) : presetNamed(word.value);
      stored.steps.insert(stored.steps.begin(), recipe.steps.begin(), recipe.steps.end());
      // A file brings its seed and sampling too.
      if (isFile) recipe = stored;
      recipe.steps = stored.steps;
    }
  }
  takeTyped();
  return recipe;
}

void overrideFrom(const CommandLine& line, Recipe& recipe) {
  constexpr std::uint64_t largest = std::numeric_limits<std::uint64_t>::max();
  recipe.seed = line.whole("--seed", 0, largest).value_or(recipe.seed);
  recipe.sample = line.whole("--sample", 0, largest).value_or(recipe.sample);
  recipe.key = line.text("--key", recipe.key);

  Sampling& sampling = recipe.sampling;
  if (line.has("--interpolation")) sampling.interpolation = parseInterpolation(line.choice("--interpolation"));
  if (line.has("--border")) sampling.border = parseBorder(line.choice("--border"));
  if (line.has("--fill")) setFill(sampling, line.text("--fill"));
  sampling.alignsLabels |= line.has("--align-labels");
  if (line.has("--label-interpolation")) {
    sampling.labelInterpolation = parseLabelInterpolation(line.choice("--label-interpolation"));
  }
  if (line.has("--label-fill")) sampling.labelFill = parseLabelFill(line.text("--label-fill"));
}

bool hasStepFor(const Recipe& recipe, const std::string& setting) {
  for (std::size_t i = 0; i < recipe.steps.size(); ++i) {
    if (setting.starts_with(stepId(recipe, i) + ".")) return true;
  }
  return false;
}

/// A setting changes the chain in which it stands if that has such a step, and else every chain that has.
void applySettings(const Words& words, Output* own, std::vector<Output>& outputs) {
  for (const auto& [option, setting, layer] : words) {
    if (option != "--set") continue;
    const auto takesIt = [&](const Output& output) { return hasStepFor(output.recipe, setting); };
    if ((own && takesIt(*own)) || std::ranges::none_of(outputs, takesIt)) {
      applySetting((own ? *own : outputs.back()).recipe, setting);
      continue;
    }
    for (Output& output : outputs) {
      if (takesIt(output)) applySetting(output.recipe, setting);
    }
  }
}

bool isExtra(const std::string& option) {
  return option == "--labels-out" || option == "--displacement-out" || option == "--record";
}

/// Each `-o` could seem to have its own value of an option that is for them all.
void requireSharedOptionsAgree(const CommandLine& line) {
  for (const auto& word : line.words()) {
    const std::string& option = word.option;
    const bool repeats = givesSteps(word) || isExtra(option) || option == "-o" || option == "--set" ||
                         option == "--with" || option == "--co" || option == "--type";
    if (repeats || word.value == line.text(option)) continue;
    throw usageError(option + " is for all outputs, but is given as both " + word.value + " and " + line.text(option) +
                     ". Run one command for each.");
  }
}

/// Unless `areOwn`, any steps among the words are those of the next output.
void attachExtras(const Words& words, bool areOwn, Output& output) {
  bool nextChainHasBegun = false;
  for (const auto& word : words) {
    const auto& [option, value, layer] = word;
    nextChainHasBegun |= !areOwn && givesSteps(word);
    if (!isExtra(option)) continue;
    std::filesystem::path& path = option == "--labels-out" ? output.labelsPath
                                  : option == "--record"   ? output.recordPath
                                                           : output.displacementPath;
    if (!path.empty()) throw usageError(option + " is given twice for one output. Put each after its own -o.");
    path = value;
    if (nextChainHasBegun)
      printError(
          join({"warning:", option, value, "belongs to the -o before it, which is", output.path.string() + "."}, " "));
  }
}

/// One `--type` is for all outputs; several go with their own, as the extra outputs do.
void attachTypes(const CommandLine& line, const std::vector<Words>& chains, std::vector<Output>& outputs) {
  if (line.has("--type") && (line.all("--type").size() == 1 || outputs.size() == 1)) {
    for (Output& output : outputs) output.type = parseValueType(line.text("--type"));
    return;
  }
  for (std::size_t i = 0; i < chains.size(); ++i) {
    std::optional<ValueType>& type = outputs[i == 0 ? 0 : i - 1].type;
    for (const auto& [option, value, layer] : chains[i]) {
      if (option != "--type") continue;
      if (type) throw usageError("--type is given twice for one output. Put each after its own -o.");
      type = parseValueType(value);
    }
  }
}

}  // namespace

std::vector<Output> outputsFrom(const CommandLine& line) {
  const std::vector<std::string> paths = line.all("-o");
  if (paths.empty()) throw usageError("there is no output. End the steps with -o FILE.");
  const std::vector<Words> chains = splitAtOutputs(line);
  const auto late = std::ranges::find_if(
      chains.back(), [&](const auto& word) { return paths.size() > 1 ? givesSteps(word) : word.option.empty(); });
  if (late != chains.back().end()) {
    throw usageError("'" + late->value + "' comes after the last -o. Put steps before the output that they make.");
  }

  if (paths.size() > 1) requireSharedOptionsAgree(line);
  std::vector<Output> outputs(paths.size());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    outputs[i].path = paths[i];
    outputs[i].recipe = stepsOf(paths.size() == 1 ? line.words() : chains[i]);
    overrideFrom(line, outputs[i].recipe);
  }
  for (std::size_t i = 0; i < chains.size(); ++i) {
    applySettings(chains[i], i < outputs.size() ? &outputs[i] : nullptr, outputs);
    attachExtras(chains[i], i == 0 || outputs.size() == 1, outputs[i == 0 ? 0 : i - 1]);
  }
  attachTypes(line, chains, outputs);
  return outputs;
}

Recipe recipeFrom(const CommandLine& line) { return adjusted(stepsOf(line.words()), line); }

std::optional<Recipe> formerRecipeFrom(const CommandLine& line) try {
  if (!line.has("--preset")) return std::nullopt;
  return adjusted(stepsOf(line.words(), detail::formerPreset), line);
} catch (const Error&) {
  return std::nullopt;  // It sets something that the presets did not have then.
}

Recipe adjusted(Recipe recipe, const CommandLine& line) {
  overrideFrom(line, recipe);
  for (const std::string& setting : line.all("--set")) applySetting(recipe, setting);
  return recipe;
}

bool hasSteps(const CommandLine& line) { return std::ranges::any_of(line.words(), givesSteps); }

}  // namespace diptych
