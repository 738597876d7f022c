#include "ui/controls/tile_list.h"

#include <QKeyEvent>
#include <QPainter>

#include "core/view/thumbnail.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {

TileList::TileList(const QString& name, QSize pictureSize) {
  setAccessibleName(name);
  setProperty("tiles", true);
  setViewMode(IconMode);
  setMovement(Static);
  setResizeMode(Adjust);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setIconSize(pictureSize);
  setGridSize(pictureSize + QSize(14, fontMetrics().height() + 20));
  setMouseTracking(true);
  connect(this, &QListWidget::itemClicked, this, [this](QListWidgetItem* item) { Q_EMIT chosen(row(item)); });
}

QListWidgetItem* TileList::addTile(const QString& caption, const QString& tip) {
  auto* item = new QListWidgetItem(framed({}), caption, this);
  item->setToolTip(plainTip(tip));
  item->setSizeHint(gridSize() - QSize(2, 2));
  return item;
}

void TileList::setThumbnail(int row, const Thumbnail& thumbnail) {
  if (row >= count()) return;
  const auto* bytes = reinterpret_cast<const uchar*>(thumbnail.pixels.data());
  item(row)->setIcon(framed(QImage(bytes, thumbnail.width, thumbnail.height, QImage::Format_RGBA8888)));
}

void TileList::setExcuse(int row, const QString& excuse, const QString& tip) {
  if (row >= count()) return;
  item(row)->setIcon(framed({}, excuse));
  item(row)->setToolTip(plainTip(tip));
}

QSize TileList::sizeFor(int columns, int rows) const {
  constexpr int scrollBarWidth = 12;
  return {columns * gridSize().width() + scrollBarWidth, rows * gridSize().height() + 2};
}

// Qt's own search can miss a tile that lies beside hidden ones.
QModelIndex TileList::indexAt(const QPoint& point) const {
  for (int row = 0; row < count(); ++row) {
    if (!isRowHidden(row) && visualItemRect(item(row)).contains(point)) return model()->index(row, 0);
  }
  return {};
}

void TileList::keyPressEvent(QKeyEvent* event) {
  const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (enter && currentItem() != nullptr && !currentItem()->isHidden()) return Q_EMIT chosen(currentRow());
  QListWidget::keyPressEvent(event);
}

QIcon TileList::framed(const QImage& image, const QString& text) const {
  QPixmap tile(thumbnailSize());
  tile.fill(Qt::transparent);
  QPainter painter(&tile);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  const double radius = 4 * devicePixelRatio();
  for (const QBrush& brush : {QBrush(themed(colour::canvas)), image.isNull() ? QBrush() : QBrush(image)}) {
    painter.setBrush(brush);
    painter.drawRoundedRect(tile.rect(), radius, radius);
  }
  painter.scale(devicePixelRatio(), devicePixelRatio());
  painter.setPen(themed(colour::muted));
  painter.drawText(QRect({}, iconSize()), Qt::AlignCenter, text);
  painter.end();
  tile.setDevicePixelRatio(devicePixelRatio());
  QIcon icon(tile);
  icon.addPixmap(tile, QIcon::Selected);  // Or Qt would tint the picture.
  return icon;
}

}  // namespace diptych
