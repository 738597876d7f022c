#include "ui/panels/inspector.h"

#include <QTabBar>

#include "ui/controls/widgets.h"
#include "ui/model/label_census.h"
#include "ui/model/workbench.h"
#include "ui/panels/display_panel.h"
#include "ui/panels/info_panel.h"
#include "ui/panels/labels_panel.h"

namespace diptych {
namespace {

constexpr int displayTab = 0, labelsTab = 1;

}  // namespace

QWidget* makeInspector(Workbench& workbench, LabelCensus& census, QAction* table) {
  auto* display = new DisplayPanel(workbench);
  const std::array<QWidget*, 3> pages{display, makeLabelsPanel(workbench, census, table), makeInfoPanel(workbench)};
  auto* tabs = new QTabBar;
  tabs->setAccessibleName("Panels");
  tabs->setProperty("small", true);
  tabs->setUsesScrollButtons(false);
  for (const char* title : {"Display", "Labels", "Info"}) tabs->addTab(title);

  auto* inspector = new QWidget;
  QVBoxLayout* column = makeColumn(inspector);
  column->setContentsMargins(12, 4, 10, 10);
  QHBoxLayout* header = makeRow();
  header->addWidget(tabs);
  header->addStretch();
  header->addWidget(display->sidePicker());
  column->addLayout(header);
  for (QWidget* page : pages) column->addWidget(page);

  const auto showPage = [pages, display](int index) {
    for (QWidget* page : pages) page->setVisible(page == pages[index]);
    display->sidePicker()->setVisible(index == displayTab);
  };
  showPage(displayTab);
  QObject::connect(tabs, &QTabBar::currentChanged, inspector, showPage);
  const auto follow = [tabs, &census, &document = workbench.document, wasResult = false]() mutable {
    const bool isResult = census.labels() == &document.output();
    const LabelLook& look = document.view().labelLook;
    if (census.labels() == nullptr && tabs->currentIndex() == labelsTab) tabs->setCurrentIndex(displayTab);
    if (tabs->isTabVisible(labelsTab) != (census.labels() != nullptr))
      tabs->setTabVisible(labelsTab, census.labels() != nullptr);
    tabs->setTabText(labelsTab, look.solo || !look.hidden.empty() ? "Some labels" : "Labels");
    if (!std::exchange(wasResult, isResult) && isResult) tabs->setCurrentIndex(labelsTab);
  };
  QObject::connect(&workbench.document, &Document::changed, inspector, follow);
  return inspector;
}

}  // namespace diptych
