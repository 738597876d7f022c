#pragma once

#include <string_view>

#include "core/steps/layers/formula_syntax.h"

namespace diptych::detail {

/// Makes terms of what the grammar recognises, and checks their meaning. Each `token` is a part of the formula itself,
/// which gives its place. Any method may throw a `FormulaMistake`.
class FormulaBuilder {
 public:
  FormulaBuilder(std::string_view formula, const std::vector<std::string>* layers)
      : formula_(formula), layers_(layers) {}

  void number(std::string_view token);
  /// A name without round brackets after it, or with `[` first.
  void value(std::string_view token);

  /// An operator waits for the operand on its right.
  void beginOperator(std::string_view token);
  void endPrefix();
  void endInfix();
  /// `a < b < c` is `a < b and b < c`.
  void endChainedComparison();

  /// After a name, which may be a function's.
  void beginCall(std::string_view name);
  /// After a value, or around one.
  void beginBrackets(std::string_view token);
  void endCall(std::string_view token);
  void endNeighbour(std::string_view token);
  void endChannel(std::string_view token);
  void endGroup(std::string_view token);

  /// The grammar recurses only between these two.
  void descend(std::string_view at);
  void ascend() { --depth_; }

  [[noreturn]] void missingValue(std::string_view at) const;
  /// Where an operator, a closing bracket or the end should be.
  [[noreturn]] void unexpected(std::string_view at) const;

  Terms finish() { return std::move(terms_); }

 private:
  struct Opening {
    std::string_view token;
    std::size_t operandsBefore = 0;
  };

  std::size_t offsetOf(std::string_view token) const { return token.data() - formula_.data(); }
  std::size_t endOf(std::string_view token) const { return offsetOf(token) + token.size(); }
  std::string_view textOf(std::size_t term) const;
  std::string_view wordAt(std::string_view at) const;
  [[noreturn]] void fail(std::string_view token, std::string cause) const;

  bool isLayer(std::string_view name) const;
  void push(Term term);
  void calculate(Operation operation, std::vector<std::size_t> operands);
  std::size_t popOperand();
  std::string_view popOperator();
  std::vector<std::size_t> closeBrackets();
  NamedValue& indexedValue(std::string_view closing);
  std::optional<double> wholeNumber(std::size_t term) const;

  std::string_view formula_;
  const std::vector<std::string>* layers_;
  Terms terms_;
  std::vector<std::size_t> operands_;
  std::vector<std::string_view> operators_;
  std::vector<Opening> brackets_;
  int depth_ = 0;
};

}  // namespace diptych::detail
