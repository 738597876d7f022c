#include "ui/panels/mark_table.h"

#include <QAction>
#include <QScrollBar>
#include <algorithm>

#include "core/view/composite.h"
#include "ui/controls/quiet_table.h"
#include "ui/model/workbench.h"
#include "ui/style/extents.h"
#include "ui/style/swatches.h"
#include "ui/style/text.h"
#include "ui/views/marks.h"

namespace diptych {
namespace {

enum Column {
  nameColumn,
  sideColumn,
  sizeColumn,
  cellsColumn,
  meanColumn,
  deviationColumn,
  leastColumn,
  mostColumn,
  volumeColumn,
  integralColumn,
  ratioColumn
};
using Cells = std::map<int, QString>;

QString sizeTextOf(const Mark& mark, const Grid& grid) {
  const double size = detail::sizeOf(mark, grid);
  if (mark.shape != Mark::Shape::angle || std::isnan(size))
    return extentText(size, detail::isRegion(mark) ? 2 : 1, grid);
  return numberText(size) + "°";
}

bool isOnShow(const RegionRow& row, const Description& data, const ViewSettings& view) {
  const int channel = detail::isComposite(data, view.channel) ? allColours : shownChannel(data, view.channel);
  return row.frame == std::min(view.frame, data.frames - 1) &&
         row.wavelength == std::min(view.wavelength, data.wavelengths - 1) &&
         (channel == allColours ? row.channel < data.colourChannels() : row.channel == channel);
}

Cells statisticsOf(const RegionRow& row, const Description& data) {
  const Statistics& s = row.statistics;
  if (s.count == 0) return {{cellsColumn, "no data"}};
  Cells cells{{cellsColumn, QString::number(s.count)},
              {meanColumn, withUnit(numberText(s.mean, 5), data.unit)},
              {deviationColumn, numberText(s.deviation)},
              {leastColumn, numberText(s.minimum, 5)},
              {mostColumn, numberText(s.maximum, 5)}};
  if (row.ratioOfSums) cells[ratioColumn] = numberText(*row.ratioOfSums);
  if (addsUp(data) && data.metresPerValue) {
    cells[volumeColumn] = extentText(row.integral * *data.metresPerValue, 3, data.grid);
  } else if (addsUp(data)) {
    cells[integralColumn] = withUnit(numberText(row.integral), data.unit + (data.unit.empty() ? "m²" : "·m²"));
  }
  return cells;
}

}  // namespace

bool addsUp(const Description& data) {
  return data.grid.space == Space::ground && !data.holdsHeights() &&
         (data.metresPerValue || data.display.centredOnZero);
}

MarkTable::MarkTable(Workbench& workbench) : QTableWidget(0, ratioColumn + 1), workbench_(workbench) {
  makeQuiet(this, "Table of measurements");
  setHorizontalHeaderLabels(
      {"Name", "Of", "Size", "Cells", "Mean", "SD", "Least", "Most", "Volume", "Integral", "Ratio of sums"});
  for (int column = 0; column < columnCount(); ++column)
    horizontalHeaderItem(column)->setTextAlignment(Qt::AlignVCenter |
                                                   (column < sizeColumn ? Qt::AlignLeft : Qt::AlignRight));
  // Where there is one of these it is the answer, and a narrow table must not cut it off.
  for (const int column : {volumeColumn, integralColumn, ratioColumn})
    horizontalHeader()->moveSection(horizontalHeader()->visualIndex(column), cellsColumn);
  connect(this, &QTableWidget::currentCellChanged, this, &MarkTable::select);
  connect(this, &QTableWidget::cellClicked, this, &MarkTable::select);
  connect(this, &QTableWidget::itemChanged, this, &MarkTable::rename);
  addAction("Delete", Qt::Key_Delete, this, &MarkTable::removeSelected)->setShortcutContext(Qt::WidgetShortcut);
}

void MarkTable::list(const std::vector<detail::MeasuredSide>& sides) {
  if (state() == EditingState) return;
  const QSignalBlocker quiet(this);
  const Document& document = workbench_.document;
  const std::vector<Mark>& marks = document.edits().marks;
  marks_.clear();
  for (int column = sideColumn; column < columnCount(); ++column) hideColumn(column);
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const std::size_t rowsBefore = marks_.size();
    for (const auto& [title, table] : sides) {
      for (const RegionRow& row : table.rows) {
        if (row.region != marks[i].name || !isOnShow(row, table.data, document.view())) continue;
        Cells cells = statisticsOf(row, table.data);
        const QString channel = table.data.channels > 1 ? toQt(detail::channelTitle(table.data, row.channel)) : "";
        cells[sideColumn] = (toQt(title) + " " + channel).trimmed();
        cells[sizeColumn] = sizeTextOf(marks[i], table.data.grid);
        addRow(i, cells);
      }
    }
    if (marks_.size() == rowsBefore) addRow(i, {{sizeColumn, sizeTextOf(marks[i], document.shown(Side::after).grid)}});
  }
  setRowCount(static_cast<int>(marks_.size()));
  if (currentRow() < 0 || marks_[currentRow()] != selectedMark())
    setCurrentCell(static_cast<int>(std::ranges::find(marks_, selectedMark()) - marks_.begin()), nameColumn);
}

void MarkTable::addRow(std::size_t mark, const Cells& cells) {
  const int row = static_cast<int>(marks_.size());
  const bool isFirst = marks_.empty() || marks_.back() != mark;
  marks_.push_back(mark);
  setRowCount(std::max(rowCount(), row + 1));
  for (int column = 0; column < columnCount(); ++column) {
    if (item(row, column) == nullptr) setItem(row, column, new QTableWidgetItem);
    QTableWidgetItem* cell = item(row, column);
    const bool isName = column == nameColumn && isFirst;
    cell->setText(isName                   ? toQt(workbench_.document.edits().marks[mark].name)
                  : cells.contains(column) ? cells.at(column)
                                           : "");
    cell->setData(Qt::DecorationRole, isName ? swatchOf(markColour(mark)) : QVariant());
    cell->setToolTip(isName ? "Double-click to rename" : "");
    cell->setFlags(cell->flags().setFlag(Qt::ItemIsEditable, isName));
    cell->setData(Qt::TextAlignmentRole, horizontalHeaderItem(column)->data(Qt::TextAlignmentRole));
    if (!cell->text().isEmpty()) showColumn(column);
  }
}

int MarkTable::heightFor(int mostRows) const {
  return horizontalHeader()->sizeHint().height() + horizontalScrollBar()->sizeHint().height() +
         std::min(rowCount(), mostRows) * verticalHeader()->defaultSectionSize();
}

std::size_t MarkTable::selectedMark() const {
  return std::min(workbench_.pointer.selectedMark(), workbench_.document.edits().marks.size() - 1);
}

void MarkTable::removeSelected() {
  workbench_.document.edit(
      [this](Edits& edits) { edits.marks.erase(edits.marks.begin() + std::ptrdiff_t(selectedMark())); });
}

void MarkTable::select(int row) {
  Document& document = workbench_.document;
  if (row < 0 || marks_[row] >= document.edits().marks.size()) return;
  const std::vector<Vec3> points = document.edits().marks[marks_[row]].points;
  workbench_.pointer.selectMark(marks_[row]);
  Vec3 middle;
  for (const Vec3 point : points) middle = middle + point * (1.0 / points.size());
  if (isVolume(document.shown(Side::after).grid))
    document.changeView([&](ViewSettings& view) { view.crosshair = middle; });
}

void MarkTable::rename(const QTableWidgetItem* item) {
  // Once the editor has closed, so that the table is listed anew with whichever name holds.
  const auto apply = [this, mark = marks_[item->row()], name = item->text().trimmed().toStdString()] {
    workbench_.document.edit([&](Edits& edits) {
      if (mark < edits.marks.size() && !name.empty() && std::ranges::count(edits.marks, name, &Mark::name) == 0)
        edits.marks[mark].name = name;
    });
    Q_EMIT workbench_.pointer.selectionChanged();
  };
  QMetaObject::invokeMethod(this, apply, Qt::QueuedConnection);
}

}  // namespace diptych
