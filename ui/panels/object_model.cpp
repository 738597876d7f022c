#include "ui/panels/object_model.h"

#include "core/data/microscopic.h"
#include "core/view/camera.h"
#include "core/view/composite.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

std::pair<QString, double> shownUnitOf(const Grid& grid) {
  if (detail::isMicroscopic(grid)) return {"µm", detail::micronsPerMillimetre};
  return {toQt(grid.lengthUnit()), 1};
}

}  // namespace

void ObjectModel::show(std::shared_ptr<const detail::ZoneTable> table, detail::GroupKey shown) {
  if (table == table_ && shown == shown_) return;
  beginResetModel();
  table_ = std::move(table);
  shown_ = shown;
  objects_.clear();
  columns_.clear();
  if (table_) {
    for (const detail::GroupRow& row : table_->rows) {
      shown.region = row.key.region;
      if (row.key == shown) objects_.push_back(&row);
    }
    makeColumns();
    putInOrder();
  }
  endResetModel();
}

void ObjectModel::makeColumns() {
  const Description& data = table_->data;
  const auto [unit, factor] = shownUnitOf(data.grid);
  const int dimensions = isVolume(data.grid) ? 3 : 2;
  columns_.push_back({"Label", [](Object object) { return object->key.region; }});
  if (!table_->names.empty()) {
    columns_.push_back({"Name", {}, [&names = table_->names](Object object) {
                          return names.contains(object->key.region) ? toQt(names.at(object->key.region).name) : "";
                        }});
  }
  columns_.push_back({dimensions == 3 ? "Volume (" + unit + "³)" : "Area (" + unit + "²)",
                      [scale = std::pow(factor, dimensions)](Object object) { return object->size * scale; }});
  columns_.push_back({dimensions == 3 ? "Voxels" : "Pixels", [](Object object) { return object->statistics.count; }});
  const int channels = data.kind == Kind::labels ? 0 : table_->zoneChannels > 1 ? 1 : data.colourChannels();
  for (int c = 0; c < channels; ++c) {
    columns_.push_back({"Mean" +
                            (data.channels == 1 ? "" : " " + toQt(detail::channelTitle(data, shown_.channel + c))) +
                            (data.unit.empty() ? "" : " (" + toQt(data.unit) + ")"),
                        [c](Object object) { return object[c].statistics.mean; }});
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (dimensions == 2 && axis == static_cast<int>(mainPlane(data.grid))) continue;
    columns_.push_back({QString("xyz"[axis]) + (data.grid.space == Space::ground ? "" : " (" + unit + ")"),
                        [axis, scale = factor](Object object) { return object->centroid[axis] * scale; }});
  }
}

QVariant ObjectModel::data(const QModelIndex& index, int role) const {
  const Column& column = columns_[index.column()];
  if (role == Qt::TextAlignmentRole)
    return (Qt::AlignVCenter | (column.textOf ? Qt::AlignLeft : Qt::AlignRight)).toInt();
  if (role != Qt::DisplayRole) return {};
  const Object object = objects_[index.row()];
  if (column.textOf) return column.textOf(object);
  const double number = column.numberOf(object);
  return std::isnan(number) ? "" : numberText(number, table_->data.grid.crs.geographic ? 7 : 4);
}

QVariant ObjectModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section >= std::ssize(columns_)) return {};
  if (role == Qt::TextAlignmentRole)
    return (Qt::AlignVCenter | (columns_[section].textOf ? Qt::AlignLeft : Qt::AlignRight)).toInt();
  return role == Qt::DisplayRole ? columns_[section].title : QVariant();
}

void ObjectModel::sort(int column, Qt::SortOrder order) {
  beginResetModel();
  sortedBy_ = column;
  order_ = order;
  putInOrder();
  endResetModel();
}

void ObjectModel::putInOrder() {
  if (sortedBy_ < 0 || sortedBy_ >= std::ssize(columns_)) return;
  const Column& column = columns_[sortedBy_];
  std::ranges::stable_sort(objects_, [&](Object a, Object b) {
    if (order_ == Qt::DescendingOrder) std::swap(a, b);
    if (column.textOf) return column.textOf(a) < column.textOf(b);
    return std::fmax(column.numberOf(a), -INFINITY) < std::fmax(column.numberOf(b), -INFINITY);
  });
}

}  // namespace diptych
