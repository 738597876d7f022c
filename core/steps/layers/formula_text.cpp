#include "core/steps/layers/formula_text.h"

#include <algorithm>

#include "core/steps/layers/formula_syntax.h"

namespace diptych {

std::optional<FormulaMistake> findMistake(const std::string& formula, const std::vector<std::string>& layers) {
  const auto parsed = detail::parseFormula(formula, &layers);
  if (const auto* mistake = std::get_if<FormulaMistake>(&parsed)) return *mistake;
  return std::nullopt;
}

std::vector<std::string> namesIn(const std::string& formula) {
  const auto parsed = detail::parseFormula(formula, nullptr);
  const auto* terms = std::get_if<detail::Terms>(&parsed);
  if (!terms) return {};
  std::vector<std::string> names;
  for (const detail::Term& term : *terms) {
    const auto* value = std::get_if<detail::NamedValue>(&term.content);
    if (value && std::ranges::find(names, value->name) == names.end()) names.push_back(value->name);
  }
  return names;
}

}  // namespace diptych
