#include "ui/panels/label_model.h"

#include "core/view/label_picture.h"
#include "ui/model/document.h"
#include "ui/style/extents.h"
#include "ui/style/swatches.h"
#include "ui/style/text.h"

namespace diptych {

void LabelModel::show(std::shared_ptr<const detail::ZoneTable> table, detail::GroupKey shown) {
  if (std::exchange(look_, document_.view().labelLook) != document_.view().labelLook && !labels_.empty())
    Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, 0));
  if (table == table_ && shown == shown_) return;
  beginResetModel();
  table_ = std::move(table);
  shown_ = shown;
  labels_.clear();
  for (std::size_t i = 0; table_ && i < table_->rows.size(); ++i) {
    shown.region = table_->rows[i].key.region;
    if (table_->rows[i].key == shown) labels_.push_back(&table_->rows[i]);
  }
  endResetModel();
}

QColor LabelModel::colourAt(int row) const {
  return toColour(detail::colourOfLabel({.labelNames = table_->names}, look_, labelAt(row).key.region));
}

Qt::ItemFlags LabelModel::flags(const QModelIndex& index) const {
  return QAbstractTableModel::flags(index) | (index.column() == 0 ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

QVariant LabelModel::data(const QModelIndex& index, int role) const {
  const detail::GroupRow& row = labelAt(index.row());
  const std::int64_t label = row.key.region;
  const Grid& grid = table_->data.grid;
  if (index.column() == 1) {
    if (role == Qt::TextAlignmentRole) return (Qt::AlignRight | Qt::AlignVCenter).toInt();
    return role == Qt::DisplayRole ? extentText(row.size, isVolume(grid) ? 3 : 2, grid) : QVariant();
  }
  switch (role) {
    case Qt::DisplayRole:
      return QString::number(label) + (table_->names.contains(label) ? "  " + toQt(table_->names.at(label).name) : "");
    case Qt::DecorationRole: return swatchOf(colourAt(index.row()));
    case Qt::CheckStateRole: return look_.shows(label) ? Qt::Checked : Qt::Unchecked;
    default: return {};
  }
}

bool LabelModel::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (role != Qt::CheckStateRole) return false;
  document_.changeView([&](ViewSettings& view) {
    LabelLook& look = view.labelLook;
    // The ticks go on from how they stand.
    for (std::size_t i = 0; look.solo && i < labels_.size(); ++i) look.hidden.insert(labels_[i]->key.region);
    if (look.solo) look.hidden.erase(*look.solo);
    look.solo.reset();
    const std::int64_t label = labelAt(index.row()).key.region;
    if (value.toInt() == Qt::Checked) {
      look.hidden.erase(label);
    } else {
      look.hidden.insert(label);
    }
  });
  return true;
}

}  // namespace diptych
