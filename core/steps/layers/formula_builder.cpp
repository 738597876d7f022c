#include "core/steps/layers/formula_builder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/data/text.h"
#include "core/steps/layers/formula_words.h"
#include "core/steps/layers/names.h"

namespace diptych::detail {
namespace {

std::string inQuotes(std::string_view text) { return "'" + std::string(text) + "'"; }

const FormulaFunction* functionNamed(std::string_view name) {
  const auto found = std::ranges::find(formulaFunctions(), name, &FormulaFunction::name);
  return found == formulaFunctions().end() ? nullptr : &*found;
}

bool isAmong(const std::vector<FormulaWord>& words, std::string_view name) {
  return std::ranges::find(words, name, &FormulaWord::word) != words.end();
}

Operation infixOperation(std::string_view token) {
  static const std::map<std::string_view, Operation> operations{
      {"+", Operation::add},          {"-", Operation::subtract}, {"*", Operation::multiply},
      {"/", Operation::divide},       {"^", Operation::power},    {"<", Operation::less},
      {"<=", Operation::lessOrEqual}, {">", Operation::greater},  {">=", Operation::greaterOrEqual},
      {"==", Operation::equal},       {"!=", Operation::unequal}, {"and", Operation::logicalAnd},
      {"or", Operation::logicalOr}};
  return operations.at(token);
}

/// For the spellings of other languages.
std::string adviceOn(std::string_view token) {
  static const std::map<std::string_view, std::string> advice{{"=", " Compare with '=='."},
                                                              {"&", " Write 'and'."},
                                                              {"|", " Write 'or'."},
                                                              {"!", " Write 'not'."},
                                                              {"~", " Write 'not'."},
                                                              {"%", " The remainder of p / q is p - q * floor(p / q)."},
                                                              {"?", " Choose with where(condition, then, otherwise)."},
                                                              {"if", " Choose with where(condition, then, otherwise)."},
                                                              {",", " Decimals take a point."}};
  const auto found = advice.find(token);
  return found == advice.end() ? "" : found->second;
}

bool isAscii(char letter) { return static_cast<unsigned char>(letter) < 0x80; }

}  // namespace

void FormulaBuilder::number(std::string_view token) {
  const std::optional<double> number = toNumber(token);
  if (!number || std::isinf(static_cast<float>(*number))) fail(token, "This number is beyond the range of float32.");
  push({offsetOf(token), endOf(token), *number});
}

void FormulaBuilder::value(std::string_view token) {
  if (const FormulaFunction* function = functionNamed(token))
    fail(token, inQuotes(token) + " is a function: write " + function->usage() + ".");
  if (!isAmong(formulaValues(), token) && !isLayer(token)) {
    if (isAmong(formulaWords(), token)) missingValue(token);
    if (token == "nan" || token == "NaN") fail(token, "Write 'nodata' for a missing value.");
    std::vector<std::string> known = *layers_;
    // Any short name is near a single letter.
    for (const FormulaWord& word : formulaValues()) {
      if (word.word.size() > 1 || token.size() == 1) known.push_back(word.word);
    }
    fail(token, "There is no layer or value named " + inQuotes(token) + "." + suggestion(std::string(token), known));
  }
  push({offsetOf(token), endOf(token), NamedValue{.name = std::string(token)}});
}

void FormulaBuilder::beginOperator(std::string_view token) {
  if (token == "**") fail(token, "Write '^' for a power.");
  operators_.push_back(token);
}

void FormulaBuilder::endPrefix() {
  const std::string_view token = popOperator();
  if (token != "+") calculate(token == "-" ? Operation::negate : Operation::logicalNot, {popOperand()});
  terms_[operands_.back()].offset = offsetOf(token);
}

void FormulaBuilder::endInfix() {
  const std::size_t right = popOperand(), left = popOperand();
  calculate(infixOperation(popOperator()), {left, right});
}

void FormulaBuilder::endChainedComparison() {
  const std::size_t right = popOperand(), earlier = popOperand();
  const Calculation* last = &std::get<Calculation>(terms_[earlier].content);
  if (last->operation == Operation::logicalAnd) last = &std::get<Calculation>(terms_[last->operands[1]].content);
  calculate(infixOperation(popOperator()), {last->operands[1], right});
  calculate(Operation::logicalAnd, {earlier, popOperand()});
}

void FormulaBuilder::beginCall(std::string_view name) {
  if (!functionNamed(name)) {
    if (!isAmong(formulaWords(), name) && !isLayer(name)) {
      std::vector<std::string> known;
      for (const FormulaFunction& function : formulaFunctions()) known.push_back(function.name);
      known.insert(known.end(), layers_->begin(), layers_->end());
      const std::string advice = name == "pow" ? " Write '^' for a power." : suggestion(std::string(name), known);
      fail(name, "There is no function or layer named " + inQuotes(name) + "." + advice);
    }
    value(name);
  }
  operators_.push_back(name);
}

void FormulaBuilder::beginBrackets(std::string_view token) { brackets_.push_back({token, operands_.size()}); }

void FormulaBuilder::endCall(std::string_view token) {
  const std::string_view name = popOperator();
  const FormulaFunction* function = functionNamed(name);
  if (!function) return endNeighbour(token);

  const std::vector<std::size_t> arguments = closeBrackets();
  const std::size_t wanted = operandCount(function->operation);
  if (arguments.size() < wanted || (arguments.size() > wanted && !function->takesMore)) {
    fail(formula_.substr(offsetOf(name), endOf(token) - offsetOf(name)),
         inQuotes(name) + " takes " + std::to_string(wanted) + (function->takesMore ? " or more" : "") +
             (wanted == 1 ? " value" : " values") + ", not " + std::to_string(arguments.size()) + ": " +
             function->usage() + ".");
  }
  calculate(function->operation, {arguments.begin(), arguments.begin() + wanted});
  for (std::size_t i = wanted; i < arguments.size(); ++i) calculate(function->operation, {popOperand(), arguments[i]});
  terms_.back().offset = offsetOf(name);
  terms_.back().end = endOf(token);
}

void FormulaBuilder::endNeighbour(std::string_view token) {
  const std::vector<std::size_t> offsets = closeBrackets();
  NamedValue& value = indexedValue(token);
  if (value.neighbour || offsets.size() < 2 || offsets.size() > 3) {
    fail(textOf(operands_.back()), "A neighbour has two or three offsets, as in " + value.name +
                                       "(1,-1). A channel takes square brackets, and a product '*'.");
  }
  value.neighbour.emplace();
  for (std::size_t axis = 0; axis < offsets.size(); ++axis) {
    const std::optional<double> cells = wholeNumber(offsets[axis]);
    if (!cells || std::abs(*cells) > farthestNeighbour) {
      fail(textOf(offsets[axis]), "A neighbour's offset is a whole number from " + toText(-farthestNeighbour) + " to " +
                                      toText(farthestNeighbour) + ".");
    }
    (*value.neighbour)[axis] = static_cast<int>(*cells);
  }
  terms_.resize(operands_.back() + 1);
}

void FormulaBuilder::endChannel(std::string_view token) {
  const std::vector<std::size_t> indices = closeBrackets();
  NamedValue& value = indexedValue(token);
  if (value.channel || indices.size() != 1)
    fail(textOf(operands_.back()),
         "A channel has one number, as in " + value.name + "[0]. A neighbour takes round brackets.");
  const std::optional<double> channel = wholeNumber(indices[0]);
  if (!channel || *channel < 0 || *channel > std::numeric_limits<int>::max())
    fail(textOf(indices[0]), "A channel is a whole number, counted from 0.");
  value.channel = static_cast<int>(*channel);
  terms_.resize(operands_.back() + 1);
}

void FormulaBuilder::endGroup(std::string_view token) {
  terms_[operands_.back()].offset = offsetOf(brackets_.back().token);
  terms_[operands_.back()].end = endOf(token);
  brackets_.pop_back();
}

void FormulaBuilder::descend(std::string_view at) {
  if (++depth_ > deepestNesting)
    fail(wordAt(at), "The formula is nested more than " + std::to_string(deepestNesting) + " deep.");
}

void FormulaBuilder::missingValue(std::string_view at) const {
  const std::string_view found = wordAt(at);
  if (found.empty()) fail(found, offsetOf(at) == 0 ? "The formula is empty." : "A value is missing at the end.");
  if (found == "not") fail(found, "Here 'not' needs brackets around itself and its value.");
  fail(found, "A value is missing before " + inQuotes(found) + "." + (found == "," ? "" : adviceOn(found)));
}

void FormulaBuilder::unexpected(std::string_view at) const {
  const std::string_view found = wordAt(at);
  if (found.empty()) fail(brackets_.back().token, "This " + inQuotes(brackets_.back().token) + " is never closed.");
  if (found == ")" || found == "]") {
    if (brackets_.empty()) fail(found, "This " + inQuotes(found) + " closes nothing.");
    fail(found, inQuotes(found) + " does not close " + inQuotes(brackets_.back().token) + ".");
  }
  if (adviceOn(found).empty() && (continuesName(found[0]) || found == "("))
    fail(found, "An operator is missing before " + inQuotes(found) + ".");
  fail(found, inQuotes(found) + " has no meaning here." + adviceOn(found));
}

std::string_view FormulaBuilder::textOf(std::size_t term) const {
  return formula_.substr(terms_[term].offset, terms_[term].end - terms_[term].offset);
}

/// A whole word, a whole run of UTF-8, one other character, or nothing at the end.
std::string_view FormulaBuilder::wordAt(std::string_view at) const {
  const std::string_view rest = formula_.substr(offsetOf(at));
  if (rest.empty()) return rest;
  const auto end =
      isAscii(rest[0]) ? std::ranges::find_if_not(rest, continuesName) : std::ranges::find_if(rest, isAscii);
  return rest.substr(0, std::max<std::size_t>(end - rest.begin(), 1));
}

void FormulaBuilder::fail(std::string_view token, std::string cause) const {
  throw FormulaMistake{offsetOf(token), token.size(), std::move(cause)};
}

bool FormulaBuilder::isLayer(std::string_view name) const {
  return !isAmong(formulaWords(), name) && (!layers_ || std::ranges::find(*layers_, name) != layers_->end());
}

void FormulaBuilder::push(Term term) {
  operands_.push_back(terms_.size());
  terms_.push_back(std::move(term));
}

void FormulaBuilder::calculate(Operation operation, std::vector<std::size_t> operands) {
  push({terms_[operands.front()].offset, terms_[operands.back()].end, Calculation{operation, std::move(operands)}});
}

std::size_t FormulaBuilder::popOperand() {
  const std::size_t operand = operands_.back();
  operands_.pop_back();
  return operand;
}

std::string_view FormulaBuilder::popOperator() {
  const std::string_view token = operators_.back();
  operators_.pop_back();
  return token;
}

std::vector<std::size_t> FormulaBuilder::closeBrackets() {
  std::vector<std::size_t> inside(operands_.begin() + brackets_.back().operandsBefore, operands_.end());
  operands_.resize(brackets_.back().operandsBefore);
  brackets_.pop_back();
  return inside;
}

NamedValue& FormulaBuilder::indexedValue(std::string_view closing) {
  Term& term = terms_[operands_.back()];
  term.end = endOf(closing);
  auto* value = std::get_if<NamedValue>(&term.content);
  if (!value || (value->name != "v" && !isLayer(value->name)))
    fail(textOf(operands_.back()), "Only v and layers have channels and neighbours. A product needs '*'.");
  return *value;
}

std::optional<double> FormulaBuilder::wholeNumber(std::size_t term) const {
  const auto* sign = std::get_if<Calculation>(&terms_[term].content);
  const bool negative = sign && sign->operation == Operation::negate;
  const auto* number = std::get_if<double>(&terms_[negative ? sign->operands[0] : term].content);
  if (!number || *number != std::floor(*number)) return std::nullopt;
  return negative ? -*number : *number;
}

}  // namespace diptych::detail
