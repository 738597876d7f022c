#include "core/steps/layers/formula_words.h"

namespace diptych {
namespace {

FormulaWord bare(const std::string& word, const std::string& help) { return {word, word, help}; }

}  // namespace

const std::vector<detail::FormulaFunction>& detail::formulaFunctions() {
  static const std::vector<FormulaFunction> functions{
      {"where", Operation::where, "condition, then, otherwise",
       "The second value where the first is not 0, else the third"},
      {"isnodata", Operation::isNodata, "value", "1 where the value is nodata or not finite, else 0"},
      {"abs", Operation::abs, "value", "The value without its sign"},
      {"min", Operation::min, "first, second, ...", "The least of two or more values", true},
      {"max", Operation::max, "first, second, ...", "The greatest of two or more values", true},
      {"clamp", Operation::clamp, "value, low, high", "The value, held between two others"},
      {"floor", Operation::floor, "value", "The whole number at or below the value"},
      {"round", Operation::round, "value", "The nearest whole number; halves go to the even one"},
      {"sqrt", Operation::sqrt, "value", "The square root"},
      {"exp", Operation::exp, "value", "e to the power of the value"},
      {"log", Operation::log, "value", "The natural logarithm"},
      {"log10", Operation::log10, "value", "The logarithm to base 10"},
      {"sin", Operation::sin, "radians", "The sine"},
      {"cos", Operation::cos, "radians", "The cosine"},
      {"tan", Operation::tan, "radians", "The tangent"},
      {"atan", Operation::atan, "value", "The angle with this tangent, in radians"},
      {"atan2", Operation::atan2, "y, x", "The angle of the point (x, y), from -pi to pi"},
      {"hypot", Operation::hypot, "x, y", "The distance of the point (x, y) from the origin"}};
  return functions;
}

const std::vector<FormulaWord>& detail::formulaValues() {
  static const std::vector<FormulaWord> values{
      bare("v", "The current value; v[1] is a channel, and v(1,-1) a neighbour"),
      bare("x", "The cell's x in the world"),
      bare("y", "The cell's y in the world"),
      bare("z", "The cell's z in the world"),
      bare("dzdx", "Horn's gradient of the current value, towards the east"),
      bare("dzdy", "Horn's gradient of the current value, towards the north"),
      bare("a", "The first slider"),
      bare("b", "The second slider"),
      bare("c", "The third slider"),
      bare("d", "The fourth slider"),
      bare("pi", "Half a turn, in radians"),
      bare("nodata", "No value")};
  return values;
}

const std::vector<FormulaWord>& formulaWords() {
  static const std::vector<FormulaWord> all = [] {
    std::vector<FormulaWord> words = detail::formulaValues();
    words.push_back(bare("and", "1 where neither side is 0, else 0"));
    words.push_back(bare("or", "1 where either side is not 0, else 0"));
    words.push_back(bare("not", "1 where the value is 0, else 0"));
    for (const auto& function : detail::formulaFunctions())
      words.push_back({function.name, function.usage(), function.help});
    return words;
  }();
  return all;
}

}  // namespace diptych
