#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/steps/layers/formula_text.h"
#include "kernels/formula/operation.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {

using kernels::detail::Operation;

inline constexpr std::size_t longestFormula = 4096;
inline constexpr int deepestNesting = 64;
inline constexpr int farthestNeighbour = 16;

/// A value read by its name, as in `pi`, `v[1]` or `old(1,-1)`.
struct NamedValue {
  std::string name;
  std::optional<int> channel;
  std::optional<std::array<int, 3>> neighbour;
};

struct Calculation {
  Operation operation{};
  std::vector<std::size_t> operands;  ///< Earlier terms.
};

struct Term {
  std::size_t offset = 0, end = 0;  ///< In the text.
  std::variant<double, NamedValue, Calculation> content;
};

/// Each term follows its operands, and the last is the result. Being flat, it needs no recursion however long it is.
using Terms = std::vector<Term>;

/// Without `layers`, any name that is not the formula's own passes for a layer's.
std::variant<Terms, FormulaMistake> parseFormula(const std::string& formula, const std::vector<std::string>* layers);

/// A usage error that gives the mistake's column, and shows it in its surroundings.
Error errorFor(const FormulaMistake& mistake, const std::string& formula);

}  // namespace diptych::detail
