#include "core/steps/layers/formula_text.h"

#include <algorithm>

#include "core/steps/layers/formula_syntax.h"

namespace diptych {

Error detail::errorFor(const FormulaMistake& mistake, const std::string& formula) {
  // All before a mistake is ASCII, so its bytes are columns. After it, UTF-8's continuation bytes take none.
  constexpr std::size_t surroundings = 50;
  const auto continues = [](char byte) { return (byte & 0xC0) == 0x80; };
  const std::size_t first = mistake.offset - std::min(mistake.offset, surroundings);
  std::size_t last = std::min(mistake.offset + surroundings, formula.size());
  while (last > mistake.offset && last < formula.size() && continues(formula[last])) --last;
  std::string shown = formula.substr(first, last - first);
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  const std::string marked = shown.substr(mistake.offset - first, mistake.length);
  const std::size_t marks = std::max<std::size_t>(marked.size() - std::ranges::count_if(marked, continues), 1);
  const std::string indent = first == 0 ? "  " : "  ...";
  return usageError("the formula has a mistake at column " + std::to_string(mistake.offset + 1) + ". " + mistake.cause +
                    "\n" + indent + shown + (last < formula.size() ? "..." : "") + "\n" +
                    std::string(indent.size() + mistake.offset - first, ' ') + std::string(marks, '^'));
}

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
