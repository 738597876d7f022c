#include "ui/views/solid_menu.h"

#include <QMenu>

#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/views/solid_export.h"
#include "ui/views/solid_view.h"

namespace diptych {
namespace {

struct StandardView {
  const char* title;
  double azimuthDegrees, altitudeDegrees;
};

std::vector<StandardView> standardViewsOf(const Grid& grid) {
  if (grid.space == Space::ground) {
    const double above = Orbit{}.altitudeDegrees;
    return {{"Top", 0, 90},
            {"From the south", 0, above},
            {"From the west", -90, above},
            {"From the north", 180, above},
            {"From the east", 90, above}};
  }
  // A patient's left is on the right of who faces them.
  const double left = axisLettersOf(grid) == "LPS" ? 90 : -90;
  return {{"Front", 0, 0},     {"Back", 180, 0}, {"Left", left, 0},
          {"Right", -left, 0}, {"Top", 0, 90},   {"Bottom", 0, -90}};
}

void fill(QMenu* menu, Workbench& workbench, QWidget* button) {
  Document& document = workbench.document;
  const Grid& grid = document.shown(Side::after).grid;
  menu->clear();
  for (const StandardView& standard : standardViewsOf(grid)) {
    menu->addAction(standard.title, menu, [&document, standard] {
      document.changeView([&](ViewSettings& view) {
        view.orbit = {standard.azimuthDegrees, standard.altitudeDegrees, view.orbit.zoom, view.orbit.pan};
      });
    });
  }
  menu->addSeparator();
  if (document.view().soloPane != SolidView::paneName) {
    menu->addAction("Opacity and clipping", menu, [&document] {
      document.changeView([](ViewSettings& view) { view.soloPane = SolidView::paneName; });
    });
  }
  if (hasLabelSurfaces(workbench))
    menu->addAction("Export label surfaces…", menu, [&workbench, button] { exportLabelSurfaces(workbench, button); });
}

}  // namespace

QToolButton* makeSolidMenuButton(Workbench& workbench) {
  QToolButton* button = makeIconButton("3d", "Standard views");
  button->setProperty("floating", true);
  button->setFixedSize(22, 22);
  button->setCursor(Qt::ArrowCursor);
  button->setPopupMode(QToolButton::InstantPopup);
  auto* menu = new QMenu(button);
  button->setMenu(menu);
  QObject::connect(menu, &QMenu::aboutToShow, menu, [=, &workbench] { fill(menu, workbench, button); });
  return button;
}

}  // namespace diptych
