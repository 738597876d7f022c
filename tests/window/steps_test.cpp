#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

#include "core/steps/words.h"
#include "tests/window/support/plane_test.h"
#include "ui/controls/value_slider.h"

namespace diptych::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class Steps : public PlaneTest {
 protected:
  std::string valueAfter() {
    const std::string values = valuesAt(find<SliceView>("axial"), {600, 300});
    return values.substr(values.find("after ") + 6);
  }

  std::vector<std::string> words() { return toWords(document().recipe()); }
};

TEST_F(Steps, AreSwitchedOffReorderedAndRemoved) {
  openPlane({"blur", "sigma=10", "slope"});
  EXPECT_EQ(valueAfter(), "45°");
  click(find("Apply Slope"));
  EXPECT_THAT(valueAfter(), HasSubstr(" m"));
  click(find("Apply Slope"));

  QWidget* title = find("title", find<QFrame>("slope"));
  drag(title, {20, 8}, title->mapFromGlobal(find<QFrame>("blur")->mapToGlobal(QPointF(50, 3))));
  EXPECT_THAT(words(), ElementsAre("slope", "blur", "sigma=10"));
  press({"Alt+Down"});
  EXPECT_THAT(words(), ElementsAre("blur", "sigma=10", "slope"));
  click(find("Remove Blur"));
  EXPECT_THAT(words(), ElementsAre("slope"));
}

TEST_F(Steps, TakeChoicesAndTypedValuesWithEitherDecimalMark) {
  openPlane({"slope", "z-factor=1"});
  choose(find<QComboBox>("Unit"), "Percent");
  EXPECT_EQ(valueAfter(), "100%");
  set("slope", "Z factor", "1,5");
  EXPECT_EQ(valueAfter(), "150%");
  set("slope", "Z factor", "0.25");
  EXPECT_EQ(valueAfter(), "25%");
  EXPECT_TRUE(find<ValueSlider>("Z factor")->hasFocus()) << "the keyboard keeps its place";
  click(find("Z factor options"));
  pick("Reset to 1");
  EXPECT_EQ(valueAfter(), "100%");
}

TEST_F(Steps, ExplainAWrongValueAndKeepTheLastGoodPicture) {
  openPlane({"hillshade"});
  set("hillshade", "Altitude", "steep");
  EXPECT_THAT(textsIn(find<QFrame>("hillshade")), Contains(HasSubstr("steep")));
  EXPECT_EQ(valueAfter(), "218");
  EXPECT_FALSE(find<QAbstractButton>("Export")->isEnabled());
  press({"Ctrl+Z"});
  EXPECT_TRUE(find<QAbstractButton>("Export")->isEnabled());
}

TEST_F(Steps, UndoADragAsOne) {
  openPlane({"hillshade", "azimuth=300"});
  auto* slider = find<ValueSlider>("Azimuth");
  drag(slider, {20, 10}, {-50, 10});
  drag(slider, {40, 10}, {slider->width() + 50.0, 10});
  EXPECT_EQ(valueOf(0, "azimuth"), "360");
  press({"Ctrl+Z"});
  EXPECT_EQ(valueOf(0, "azimuth"), "0");
  press({"Ctrl+Z"});
  EXPECT_EQ(find<QLineEdit>("Azimuth")->text(), "300");
  press({"Ctrl+Shift+Z"});
  press({"Right"});
  EXPECT_EQ(valueOf(0, "azimuth"), "1");
}

TEST_F(Steps, ShowTheResultUpToTheOneThatIsClicked) {
  openPlane({"slope", "normalize", "mean=5", "std=10"});
  EXPECT_EQ(valueAfter(), "4 σ");
  click(find("title", find<QFrame>("slope")));
  EXPECT_EQ(valueAfter(), "45°");
  click(find("title", find<QFrame>("slope")));
  EXPECT_EQ(valueAfter(), "4 σ");
}

TEST_F(Steps, TakeTheirSamplingFromThePopup) {
  // Column 0 comes from half a cell beyond the edge, and column 2 from between heights of 10 and 20.
  openPlane({"translate", "x=5"});
  const auto heightAt = [&](int column) {
    settle();
    return frame().slices[0].after.patch->values.at(column);
  };
  EXPECT_EQ(heightAt(2), 15);
  click(find("Sampling and seed"));
  fill(find<QLineEdit>("Fill"), "101,2");
  EXPECT_EQ(heightAt(0), 51);
  choose(find<QComboBox>("Border"), "Wrap");
  EXPECT_EQ(heightAt(0), 295);
  fill(find<QLineEdit>("Seed"), "seven");
  EXPECT_THAT(textsIn(find("popup")), Contains(HasSubstr("'seven' is not a whole number")));
  fill(find<QLineEdit>("Seed"), "7");
  EXPECT_EQ(document().recipe().seed, 7);
}

TEST_F(Steps, ThatWantHeightsReplaceAHillshadeUnlessShiftIsHeld) {
  openPlane({"hillshade"});
  addStep("Slope");
  EXPECT_EQ(valueAfter(), "45°");
  press({"Ctrl+K"});
  typeText("Aspect");
  press({"Shift+Return"});
  EXPECT_THAT(words(), ElementsAre("slope", "aspect"));
}

}  // namespace
}  // namespace diptych::test
