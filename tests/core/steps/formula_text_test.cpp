#include "core/steps/layers/formula_text.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace diptych {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::optional<FormulaMistake> mistakeIn(const std::string& formula) {
  return findMistake(formula, {"input", "old", "Shade_2", "notch"});
}

std::string repeated(const std::string& part, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += part;
  return text;
}

TEST(FormulaText, AcceptsTheWholeLanguage) {
  for (const char* formula :
       {"where(abs(v - old) > a, v - old, nodata)", " atan( hypot(dzdx,\n\tdzdy) ) ", "-2^-v^+2", "1 < v <= 3 != x",
        "not not v and notch or(y)", "v[1](1,-1) + old(0, +16, -16)[0] + Shade_2 [2]", "1. + .5 + 1e3 + 2.5E-3",
        "min(v, 1, 2, pi) / clamp(z, b, c) * d"}) {
    EXPECT_EQ(mistakeIn(formula).value_or(FormulaMistake{}).cause, "") << formula;
  }
}

TEST(FormulaText, PointsAtEachMistake) {
  struct Case {
    std::string before, marked, after, cause;
  };
  for (const Case& wrong : std::vector<Case>{{"", "", "", "empty"},
                                             {"v + ", "", "", "missing at the end"},
                                             {"v + ", "*", " 2", "missing before '*'"},
                                             {"v - ", "olf", " +", "Did you mean 'old'?"},
                                             {"", "Old", "", "Did you mean 'old'?"},
                                             {"1 + ", "sqr", "(v)", "Did you mean 'sqrt'?"},
                                             {"", "sqrt", " v", "sqrt(value)"},
                                             {"2 * ", "clamp(v, 1)", "", "takes 3 values, not 2"},
                                             {"", "min()", "", "takes 2 or more values, not 0"},
                                             {"abs", "(", "v + (1)", "never closed"},
                                             {"v", ")", "", "closes nothing"},
                                             {"(v", "]", "", "does not close '('"},
                                             {"2", "v", "", "operator is missing"},
                                             {"v ", "**", " 2", "'^'"},
                                             {"v ", "=", " 2", "'=='"},
                                             {"v ", "&", "& 2", "'and'"},
                                             {"v ", "×", " 2", "no meaning"},
                                             {"v + ", "and", " 2", "missing before 'and'"},
                                             {"v + ", "not", " 2", "brackets"},
                                             {"v(", "17", ", 0)", "from -16 to 16"},
                                             {"v(0, ", "-0.5", ")", "whole number"},
                                             {"v(", "a", ", 0)", "whole number"},
                                             {"", "v(1)", "", "two or three offsets"},
                                             {"", "v(1,0)(1,0)", "", "two or three offsets"},
                                             {"v[", "-1", "]", "counted from 0"},
                                             {"", "v[0][1]", "", "one number"},
                                             {"", "a(v + 1)", "", "Only v and layers"},
                                             {"", "abs(v)[0]", "", "Only v and layers"},
                                             {"v * ", "1e39", "", "float32"}}) {
    const std::string formula = wrong.before + wrong.marked + wrong.after;
    const auto mistake = mistakeIn(formula);
    ASSERT_TRUE(mistake) << formula;
    EXPECT_EQ(mistake->offset, wrong.before.size()) << formula;
    EXPECT_EQ(mistake->length, wrong.marked.size()) << formula;
    EXPECT_THAT(mistake->cause, HasSubstr(wrong.cause)) << formula;
  }
}

TEST(FormulaText, LimitsNestingButNotChains) {
  for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
           {"(", ")"}, {"abs(", ")"}, {"-", ""}, {"not ", ""}, {"v^", ""}}) {
    EXPECT_FALSE(mistakeIn(repeated(before, 64) + "v" + repeated(after, 64))) << before;
    for (const int depth : {65, 800}) {
      const auto mistake = mistakeIn(repeated(before, depth) + "v" + repeated(after, depth));
      EXPECT_THAT(mistake.value().cause, HasSubstr("more than 64 deep")) << before;
    }
  }
  for (const char* link : {"v+", "v*", "v<"}) EXPECT_FALSE(mistakeIn(repeated(link, 2047) + "v")) << link;
  EXPECT_THAT(mistakeIn(repeated("v+", 2048) + "v").value().cause, HasSubstr("longer than 4096"));
}

TEST(FormulaText, ListsEachNameOnce) {
  EXPECT_THAT(namesIn("where(abs(v - old(1,0)) > a, v[0] - old, nodata) + Old"),
              ElementsAre("v", "old", "a", "nodata", "Old"));
  EXPECT_THAT(namesIn("v - old +"), IsEmpty());
  EXPECT_THAT(namesIn("sqr(old)"), IsEmpty());
}

TEST(FormulaText, KnowsEachOfItsWords) {
  for (const FormulaWord& word : formulaWords()) {
    const auto mistake = findMistake(word.word, {});
    EXPECT_THAT(mistake.value_or(FormulaMistake{}).cause, testing::Not(HasSubstr("There is no"))) << word.word;
    EXPECT_THAT(word.usage, testing::StartsWith(word.word));
  }
}

}  // namespace
}  // namespace diptych
