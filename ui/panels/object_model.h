#pragma once

#include <QAbstractTableModel>
#include <functional>

#include "core/workspace/zones.h"

namespace diptych {

/// One row for each object of one frame and wavelength, in any column's order.
class ObjectModel : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  /// The channel of `shown` chooses among labels that have several. The table may be null.
  void show(std::shared_ptr<const detail::ZoneTable> table, detail::GroupKey shown);
  const detail::GroupRow& objectAt(int row) const { return *objects_[row]; }

  int rowCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(objects_.size()); }
  int columnCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(columns_.size()); }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 private:
  /// An object's rows for the other channels follow its first.
  using Object = const detail::GroupRow*;
  struct Column {
    QString title;
    std::function<double(Object)> numberOf;
    std::function<QString(Object)> textOf;  ///< Instead of a number.
  };

  void makeColumns();
  void putInOrder();

  std::shared_ptr<const detail::ZoneTable> table_;
  detail::GroupKey shown_;
  std::vector<Object> objects_;
  std::vector<Column> columns_;
  int sortedBy_ = 0;
  Qt::SortOrder order_ = Qt::AscendingOrder;
};

}  // namespace diptych
