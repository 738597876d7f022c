#pragma once

#include <string>
#include <vector>

#include "core/steps/layers/formula_syntax.h"

namespace diptych::detail {

struct FormulaFunction {
  std::string name;
  Operation operation{};
  std::string arguments, help;
  bool takesMore = false;  ///< Than its operation's two operands, by repeating it.

  std::string usage() const { return name + "(" + arguments + ")"; }
};

const std::vector<FormulaFunction>& formulaFunctions();
const std::vector<FormulaWord>& formulaValues();

}  // namespace diptych::detail
