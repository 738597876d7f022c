#include "core/steps/by_products.h"

#include <algorithm>

#include "core/data/text.h"

namespace diptych::detail {
namespace {

bool gives(const Step& step, const std::string& op, const std::string& usualOutput) {
  return step.enabled && step.op == op &&
         (!step.values.contains("output") || lowercase(step.values.at("output")) == usualOutput);
}

}  // namespace

std::optional<Step> byProductOf(const Recipe& recipe, std::size_t index) {
  const auto isModel = [](const Step& step) { return gives(step, "reconstruct", "image"); };
  if (!isModel(recipe.steps[index])) return std::nullopt;
  const auto earlier =
      std::count_if(recipe.steps.begin(), recipe.steps.begin() + static_cast<std::ptrdiff_t>(index), isModel);
  Step other = recipe.steps[index];
  other.values["output"] = "unexplained";
  other.as = earlier == 0 ? "unexplained" : "unexplained_" + std::to_string(earlier + 1);
  return other;
}

bool hasByProduct(const Recipe& recipe, const std::string& name) {
  for (std::size_t index = 0; index < recipe.steps.size(); ++index) {
    if (const std::optional<Step> other = byProductOf(recipe, index); other && other->as == name) return true;
  }
  return false;
}

std::optional<Recipe> divisorOf(Recipe recipe) {
  while (!recipe.steps.empty() && !recipe.steps.back().enabled && recipe.steps.back().from.empty())
    recipe.steps.pop_back();
  if (recipe.steps.empty() || !gives(recipe.steps.back(), "unmix", "so2")) return std::nullopt;
  recipe.steps.back().values["output"] = "thb";
  return recipe;
}

}  // namespace diptych::detail
