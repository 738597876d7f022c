#pragma once

#include <QHeaderView>
#include <QTableView>

namespace diptych {

/// Makes a table compact and plain, with one whole row selected at a time.
inline void makeQuiet(QTableView* table, const QString& name) {
  table->setAccessibleName(name);
  table->setSelectionBehavior(QAbstractItemView::SelectRows);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setTabKeyNavigation(false);
  table->setShowGrid(false);
  table->setWordWrap(false);
  table->setIconSize({11, 11});
  table->verticalHeader()->hide();
  table->verticalHeader()->setMinimumSectionSize(1);
  table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 5);
  table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table->horizontalHeader()->setResizeContentsPrecision(0);
  table->horizontalHeader()->setHighlightSections(false);
}

}  // namespace diptych
