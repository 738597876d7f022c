#pragma once

#include <QAbstractTableModel>

#include "core/view/look.h"
#include "core/workspace/zones.h"

namespace diptych {

class Document;

/// A row for each label of one frame and wavelength: whether it is shown, its colour and name, and its size.
class LabelModel : public QAbstractTableModel {
 public:
  LabelModel(Document& document, QObject* parent) : QAbstractTableModel(parent), document_(document) {}

  /// The table may be null.
  void show(std::shared_ptr<const detail::ZoneTable> table, detail::GroupKey shown);
  const detail::GroupRow& labelAt(int row) const { return *labels_[row]; }
  QColor colourAt(int row) const;

  int rowCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(labels_.size()); }
  int columnCount(const QModelIndex& /*parent*/) const override { return 2; }
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;

 private:
  Document& document_;
  std::shared_ptr<const detail::ZoneTable> table_;
  detail::GroupKey shown_;
  std::vector<const detail::GroupRow*> labels_;
  LabelLook look_;
};

}  // namespace diptych
