#include <QApplication>
#include <QTextEdit>

#include "tests/window/support/surveys_test.h"
#include "ui/controls/value_slider.h"

namespace diptych::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Branches = SurveysTest;
using Formulas = SurveysTest;

TEST_F(Branches, ChoosingAnEarlierStepNamesItAndAnUnusedOneSaysSo) {
  openPlane({"hillshade", "slope", "mask", "with=input"});
  click(find("More settings", find<QFrame>("slope")));
  choose(find<QComboBox>("From"), "input");
  EXPECT_THAT(textsIn(find<QFrame>("hillshade")), Contains(HasSubstr("does not use this")));
  choose(find<QComboBox>("With"), "Hillshade, step 1");
  EXPECT_EQ(words(), "hillshade as=hillshade slope from=input mask with=hillshade");
  EXPECT_THAT(textsIn(find<QFrame>("hillshade")), Not(Contains(HasSubstr("does not use this"))));

  click(find("More settings", find<QFrame>("hillshade")));
  set("hillshade", "Name", "shade");
  EXPECT_EQ(words(), "hillshade as=shade slope from=input mask with=shade");
  click(find("layer shade"));
  EXPECT_EQ(valuesAtColumn(40), "input 400 m shade 218");
}

TEST_F(Branches, TheResultUpToAStepIsThatStepsWhereverLaterOnesStart) {
  openPlane({"hillshade", "slope", "from=input"});
  click(find("title", find<QFrame>("hillshade")));
  EXPECT_EQ(valuesAtColumn(40), "before 400 m after 218");
}

TEST_F(Branches, AStepOnALayerThatDoesNotSuitItSaysSo) {
  open("sample:photoacoustic", {"backproject", "as=image", "backproject", "from=input"});
  choose(find<QComboBox>("From"), "The step above");
  EXPECT_THAT(textsIn(window.get()), Contains(HasSubstr("say what the input is with File > Open again as")));
}

TEST_F(Branches, AListOfLayersGrowsAndShrinks) {
  openSurveys();
  addStep("Join");
  choose(find<QComboBox>("With 2"), "input");
  EXPECT_EQ(words(), "join with=old,input");
  EXPECT_THAT(valuesAtColumn(40), HasSubstr("after 400, 393, 400"));
  choose(find<QComboBox>("With"), "None");
  EXPECT_EQ(words(), "join with=input");
}

TEST_F(Formulas, CompleteNamesAndShowASliderForEachLetterInUse) {
  openSurveys({"formula", "value=v"});
  const auto sliders = [] {
    std::vector<std::string> names;
    for (const ValueSlider* slider : find<QFrame>("formula")->findChildren<ValueSlider*>()) {
      if (slider->isVisible()) names.push_back(slider->accessibleName().toStdString());
    }
    return names;
  };
  EXPECT_THAT(sliders(), ElementsAre());
  fill(find("Value"), "sq", false);
  press({"Tab"});
  typeText("v - ol");
  press({"Return"});
  typeText(" + 2) * c");
  EXPECT_EQ(words(), "formula value=v") << "nothing is entered on the way";
  press({"Return"});
  EXPECT_EQ(words(), "formula value=sqrt(v - old + 2) * c");
  EXPECT_THAT(sliders(), ElementsAre("c"));
  set("formula", "c", "2");
  EXPECT_THAT(valuesAtColumn(40), HasSubstr("after 6"));
}

TEST_F(Formulas, HaveTheirMistakeMarkedWhileTheLastGoodPictureStays) {
  openSurveys({"formula", "value=v - old"});
  auto* field = find<QTextEdit>("Value");
  fill(field, "v - olt + 1", false);
  ASSERT_EQ(field->extraSelections().size(), 1);
  EXPECT_EQ(field->extraSelections().front().cursor.selectedText(), "olt");
  press({"Return"});
  EXPECT_THAT(textsIn(find<QFrame>("formula")), Contains(HasSubstr("Did you mean 'old'?")));
  EXPECT_THAT(textsIn(find<QFrame>("formula")), Not(Contains(HasSubstr("^"))));
  EXPECT_EQ(valuesAtColumn(40), "before 400 m after 7 m");

  // What is typed counts once a command is given, even without Enter.
  fill(field, "old - v", false);
  press({"Ctrl+S"});
  EXPECT_EQ(words(), "formula value=old - v");
  EXPECT_TRUE(field->extraSelections().isEmpty());
}

TEST_F(Formulas, ThatAreBeingTypedStayWithTheirWorkWhenAnotherOpens) {
  openPlane({"formula", "value=v"});
  fill(find("Value"), "v + 1", false);
  open(folder / "plane.asc");
  EXPECT_EQ(words(), "");
  EXPECT_EQ(document().works()[0].workspace.edits.recipe.steps[0].values.at("value"), "v + 1");
}

}  // namespace
}  // namespace diptych::test
