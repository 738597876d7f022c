#include "ui/panels/work_tabs.h"

#include <QAction>
#include <QTabBar>

#include "ui/model/document.h"
#include "ui/style/text.h"

namespace diptych {

QTabBar* makeWorkTabs(Document& document, QAction* close) {
  auto* tabs = new QTabBar;
  tabs->setAccessibleName("Open files");
  tabs->setTabsClosable(true);
  tabs->setExpanding(false);
  tabs->setElideMode(Qt::ElideMiddle);
  tabs->hide();
  QObject::connect(&document, &Document::changed, tabs, [&document, tabs] {
    const QSignalBlocker quiet(tabs);
    const int count = static_cast<int>(document.works().size());
    while (tabs->count() > count) tabs->removeTab(0);
    while (tabs->count() < count) tabs->addTab({});
    for (int i = 0; i < count; ++i) {
      const Work& work = document.works()[i];
      const QString text = shortName(work.name()).replace('&', "&&") + (work.isModified() ? " •" : "");
      if (tabs->tabText(i) != text) tabs->setTabText(i, text);
      tabs->setTabToolTip(i, plainTip(toQt(work.name())));
    }
    tabs->setCurrentIndex(static_cast<int>(document.currentIndex()));
    tabs->setVisible(count > 1);
  });
  QObject::connect(tabs, &QTabBar::currentChanged, &document, &Document::select);
  QObject::connect(tabs, &QTabBar::tabCloseRequested, close, [tabs, close](int index) {
    tabs->setCurrentIndex(index);
    close->trigger();
  });
  return tabs;
}

}  // namespace diptych
