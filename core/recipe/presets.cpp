#include "core/recipe/presets.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/recipe/words.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

Recipe recipeOf(const std::string& words) { return {.steps = parseSteps(split(words, " "))}; }

std::vector<Preset> makePresets() {
  return {
      {"shade", "A soft hillshade, lit from several sides", Kind::elevation,
       recipeOf("hillshade variant=multidirectional")},
  };
}

}  // namespace

const std::vector<Preset>& presets() {
  static const std::vector<Preset> all = makePresets();
  return all;
}

const Preset& findPreset(const std::string& name) {
  const auto found = std::ranges::find(presets(), name, &Preset::name);
  if (found != presets().end()) return *found;
  std::vector<std::string> names(presets().size());
  std::ranges::transform(presets(), names.begin(), &Preset::name);
  throw Error(ErrorCode::usage,
              "unknown preset '" + name + "'; use one of " + join(names, ", ") + "." + suggestion(name, names));
}

Recipe startingRecipe(const Description& input) {
  if (input.kind == Kind::elevation && input.channels == 1) return recipeOf("hillshade");
  return {};
}

}  // namespace diptych
