#include "ui/folder/strip_delegate.h"

#include <QPainter>

#include "ui/folder/strip_model.h"
#include "ui/style/theme.h"

namespace diptych {
namespace {

QFont captionFont(QFont font) {
  font.setPointSizeF(font.pointSizeF() * 0.85);
  return font;
}

}  // namespace

QSize StripDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const {
  return pictureSize + QSize(2 * margin, 2 * margin + QFontMetrics(captionFont(option.font)).height());
}

void StripDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const StripModel::Tile* tile = static_cast<const StripModel*>(index.model())->tile(index.row());
  const bool isCurrent = option.state & QStyle::State_Selected;
  const QRectF frame(option.rect.topLeft() + QPoint(margin, margin), pictureSize);
  constexpr double radius = 4;
  painter->save();
  painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  painter->setPen(Qt::NoPen);
  painter->setBrush(themed(colour::canvas));
  painter->drawRoundedRect(frame, radius, radius);
  painter->setFont(captionFont(option.font));
  if (tile != nullptr) {
    painter->setOpacity(tile->isStale ? 0.5 : 1);
    if (!tile->picture.isNull()) {
      QBrush picture(tile->picture);
      picture.setTransform(QTransform::fromTranslate(frame.x(), frame.y())
                               .scale(frame.width() / tile->picture.width(), frame.height() / tile->picture.height()));
      painter->setBrush(picture);
      painter->drawRoundedRect(frame, radius, radius);
    }
    painter->setPen(themed(colour::muted));
    painter->drawText(frame, Qt::AlignCenter, tile->excuse);
    painter->setOpacity(1);
  }
  if (isCurrent || option.state & QStyle::State_MouseOver) {
    painter->setPen(QPen(themed(isCurrent ? colour::accent : colour::border), 2));
    painter->setBrush(Qt::NoBrush);
    painter->drawRoundedRect(frame.adjusted(-1, -1, 1, 1), radius + 1, radius + 1);
  }
  const bool isTroubled = tile != nullptr && !tile->trouble.isEmpty();
  painter->setPen(themed(isTroubled ? colour::warning : isCurrent ? QPalette::Text : colour::muted));
  const QRectF caption(frame.bottomLeft() + QPointF(0, 3), QSizeF(frame.width(), painter->fontMetrics().height()));
  painter->drawText(caption, Qt::AlignCenter,
                    painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideMiddle, pictureSize.width()));
  painter->restore();
}

}  // namespace diptych
