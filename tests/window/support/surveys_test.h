#pragma once

#include <QAbstractButton>
#include <QComboBox>
#include <QLineEdit>

#include "core/data/text.h"
#include "core/steps/words.h"
#include "tests/window/support/plane_test.h"

namespace diptych::test {

/// The plane, and in "2019.asc" an older survey of it that is 7 m lower.
class SurveysTest : public PlaneTest {
 protected:
  void openSurveys(const std::vector<std::string>& steps = {}) {
    openPlane(steps);
    writeGrid(folder / "2019.asc", 60, 40, [](int column, int row) { return risesEastward(column, row) - 7; });
    addLayer("old", folder / "2019.asc");
  }

  std::string words() { return join(toWords(document().recipe()), " "); }
  std::string valuesAtColumn(int column) { return valuesAt(view(), at(column, 20)); }
  void pickForLayer(const QString& layer, const QString& entry) {
    click(find("Options of " + layer));
    pick(entry);
    settle();
  }
  void enterFormula(const QString& formula) {
    fill(find("Value"), formula);
    settle();
  }
};

}  // namespace diptych::test
