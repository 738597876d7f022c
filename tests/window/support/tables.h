#pragma once

#include <QTableView>
#include <string>

namespace diptych::test {

/// A line for each row, of its cells that are in sight and not empty, as "a | b | c".
inline std::string textOfTable(const QTableView* table) {
  QStringList rows;
  for (int row = 0; row < table->model()->rowCount(); ++row) {
    QStringList cells;
    for (int column = 0; column < table->model()->columnCount(); ++column) {
      if (!table->isColumnHidden(column)) cells << table->model()->index(row, column).data().toString().simplified();
    }
    cells.removeAll("");
    rows << cells.join(" | ");
  }
  return rows.join('\n').toStdString();
}

/// A point in a cell, for its viewport.
inline QPointF pointInCell(const QTableView* table, int row, int column = 0) {
  return table->visualRect(table->model()->index(row, column)).center();
}

}  // namespace diptych::test
