#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace diptych {

// What can be said of a formula without any data.

struct FormulaMistake {
  std::size_t offset = 0, length = 0;  ///< Of what is wrong, in bytes from the start.
  std::string cause;
};

/// The first mistake, given the names of the layers that exist.
std::optional<FormulaMistake> findMistake(const std::string& formula, const std::vector<std::string>& layers);
/// Each name that a formula reads a value by, once: layers, sliders and the rest. None if it cannot be parsed.
std::vector<std::string> namesIn(const std::string& formula);

struct FormulaWord {
  std::string word;
  std::string usage;  ///< Such as "clamp(value, low, high)"; for a value or an operator, the word itself.
  std::string help;
};

/// The formula's own values, operators and functions, none of which can name a layer.
const std::vector<FormulaWord>& formulaWords();

}  // namespace diptych
