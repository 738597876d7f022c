#pragma once

#include <QAbstractItemDelegate>

namespace diptych {

/// Paints a tile of a `StripModel` over its name.
class StripDelegate : public QAbstractItemDelegate {
 public:
  static constexpr QSize pictureSize{96, 66};
  static constexpr int margin = 5;

  using QAbstractItemDelegate::QAbstractItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

}  // namespace diptych
