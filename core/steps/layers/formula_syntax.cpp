#include "core/steps/layers/formula_syntax.h"

#include <boost/parser/parser.hpp>

#include "core/steps/layers/formula_builder.h"

// Python's grammar of expressions. The next token decides each choice, so no action ever has to be taken back.
namespace diptych::detail {
namespace {

namespace bp = boost::parser;
using Builder = FormulaBuilder;

/// An action that calls a method of the builder, with the matched text if it takes any.
template <class Method>
constexpr auto tell(Method method) {
  return [method](auto& context) {
    if constexpr (std::is_invocable_v<Method, Builder&>)
      (*bp::_globals(context).*method)();
    else
      (*bp::_globals(context).*method)(std::string_view(bp::_where(context).begin(), bp::_where(context).end()));
  };
}

constexpr auto blanks = bp::omit[*(bp::lit(' ') | '\t' | '\r' | '\n')];
constexpr auto digit = bp::char_('0', '9');
constexpr auto letter = bp::char_('a', 'z') | bp::char_('A', 'Z') | bp::char_('_');

constexpr bp::rule<struct NameTag> name = "name";
constexpr bp::rule<struct NumberTag> number = "number";
constexpr bp::rule<struct NestedTag> nested = "nested expression";
constexpr bp::rule<struct ListTag> list = "list";
constexpr bp::rule<struct NamedTag> named = "value or call";
constexpr bp::rule<struct PrimaryTag> primary = "primary";
constexpr bp::rule<struct FactorTag> factor = "factor";
constexpr bp::rule<struct ProductTag> product = "product";
constexpr bp::rule<struct SumTag> sum = "sum";
constexpr bp::rule<struct NegationTag> negation = "negation";
constexpr bp::rule<struct ConjunctionTag> conjunction = "conjunction";
constexpr bp::rule<struct ExpressionTag> expression = "expression";

constexpr auto token(auto parser, auto method) { return bp::omit[parser][tell(method)] >> blanks; }
constexpr auto sign(auto parser) { return token(parser, &Builder::beginOperator); }
constexpr auto keyword(std::string_view word) { return sign(bp::lit(word) >> !(letter | digit)); }
constexpr auto opening(char bracket) { return token(bp::lit(bracket), &Builder::beginBrackets); }
constexpr auto closing(char bracket, auto method) {
  return token(bp::lit(bracket), method) | bp::eps[tell(&Builder::unexpected)];
}
constexpr auto deeper(auto parser) { return bp::eps[tell(&Builder::descend)] >> parser[tell(&Builder::ascend)]; }

constexpr auto endPrefix = tell(&Builder::endPrefix);
constexpr auto endInfix = tell(&Builder::endInfix);
constexpr auto comparator = sign(bp::lit("<=") | ">=" | "==" | "!=" | '<' | '>');

// NOLINTBEGIN(readability-identifier-naming,bugprone-chained-comparison): Boost.Parser looks for NAME_def.
constexpr auto name_def = bp::omit[letter >> *(letter | digit)];
constexpr auto number_def = bp::omit[((+digit >> -('.' >> *digit)) | ('.' >> +digit)) >>
                                     -((bp::lit('e') | 'E') >> -(bp::lit('+') | '-') >> +digit)];
constexpr auto nested_def = deeper(expression);
constexpr auto list_def = &bp::lit(')') | (nested >> *(',' >> blanks >> nested));
constexpr auto named_def = ((&(name >> blanks >> '(') >> token(name, &Builder::beginCall) >> opening('(') >> list >>
                             closing(')', &Builder::endCall)) |
                            token(name, &Builder::value)) >>
                           *((opening('[') >> list >> closing(']', &Builder::endChannel)) |
                             (opening('(') >> list >> closing(')', &Builder::endNeighbour)));
constexpr auto primary_def = token(number, &Builder::number) | named |
                             (opening('(') >> nested >> closing(')', &Builder::endGroup)) |
                             bp::eps[tell(&Builder::missingValue)];
constexpr auto factor_def = (sign(bp::lit('-') | '+') >> deeper(factor))[endPrefix] |
                            (primary >> -(sign(bp::lit('^') | "**") >> deeper(factor))[endInfix]);
constexpr auto product_def = factor >> *(sign(bp::lit('*') | '/') >> factor)[endInfix];
constexpr auto sum_def = product >> *(sign(bp::lit('+') | '-') >> product)[endInfix];
constexpr auto negation_def =
    (keyword("not") >> deeper(negation))[endPrefix] |
    (sum >> -((comparator >> sum)[endInfix] >> *(comparator >> sum)[tell(&Builder::endChainedComparison)]));
constexpr auto conjunction_def = negation >> *(keyword("and") >> negation)[endInfix];
constexpr auto expression_def = conjunction >> *(keyword("or") >> conjunction)[endInfix];
// NOLINTEND(readability-identifier-naming,bugprone-chained-comparison)

BOOST_PARSER_DEFINE_RULES(name, number, nested, list, named, primary, factor, product, sum, negation, conjunction,
                          expression);

}  // namespace

std::variant<Terms, FormulaMistake> parseFormula(const std::string& formula, const std::vector<std::string>* layers) {
  if (formula.size() > longestFormula) {
    return FormulaMistake{longestFormula, formula.size() - longestFormula,
                          "The formula is longer than " + std::to_string(longestFormula) + " characters."};
  }
  const std::string_view text = formula;
  Builder builder(text, layers);
  Builder* globals = &builder;
  try {
    bp::parse(text, bp::with_globals(blanks >> expression >> (bp::eoi | bp::eps[tell(&Builder::unexpected)]), globals));
  } catch (const FormulaMistake& mistake) {
    return mistake;
  }
  return builder.finish();
}

}  // namespace diptych::detail
