#include "ui/controls/tile_list.h"

#include <QKeyEvent>
#include <QPainter>

#include "core/view/thumbnail.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {

TileList::TileList(const QString& name, QSize pictureSize)
    : tileSize_(pictureSize + QSize(14, fontMetrics().height() + 20)) {
  setAccessibleName(name);
  setProperty("tiles", true);
  setViewMode(IconMode);
  setMovement(Static);
  setResizeMode(Adjust);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setIconSize(pictureSize);
  setMouseTracking(true);
  connect(this, &QListWidget::itemClicked, this, [this](QListWidgetItem* item) {
    if (tileOf(item) >= 0) Q_EMIT chosen(tileOf(item));
  });
}

QListWidgetItem* TileList::addTile(const QString& caption, const QString& tip) {
  auto* item = new QListWidgetItem(framed({}), caption, this);
  item->setToolTip(plainTip(tip));
  item->setSizeHint(tileSize_);
  return item;
}

QListWidgetItem* TileList::addHeading(const QString& text, int columns) {
  auto* item = new QListWidgetItem(" " + text, this);
  item->setFlags(Qt::NoItemFlags);
  item->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  QFont bold = font();
  bold.setWeight(QFont::DemiBold);
  item->setFont(bold);
  item->setSizeHint({columns * tileSize_.width(), fontMetrics().height() + 12});
  return item;
}

int TileList::tileOf(const QListWidgetItem* wanted) const {
  for (int row = 0, tile = 0; row < count(); ++row) {
    if (item(row)->flags() == Qt::NoItemFlags) continue;
    if (item(row) == wanted) return tile;
    ++tile;
  }
  return -1;
}

QListWidgetItem* TileList::itemOf(int tile) const {
  for (int row = 0; row < count(); ++row) {
    if (item(row)->flags() != Qt::NoItemFlags && tile-- == 0) return item(row);
  }
  return nullptr;
}

void TileList::setThumbnail(int tile, const Thumbnail& thumbnail) {
  if (itemOf(tile) == nullptr) return;
  const auto* bytes = reinterpret_cast<const uchar*>(thumbnail.pixels.data());
  itemOf(tile)->setIcon(framed(QImage(bytes, thumbnail.width, thumbnail.height, QImage::Format_RGBA8888)));
}

void TileList::setExcuse(int tile, const QString& excuse, const QString& tip) {
  if (itemOf(tile) == nullptr) return;
  itemOf(tile)->setIcon(framed({}, excuse));
  itemOf(tile)->setToolTip(plainTip(tip));
}

QSize TileList::sizeFor(int columns, int rows) const {
  constexpr int scrollBarWidth = 12;
  return {columns * tileSize_.width() + scrollBarWidth, rows * tileSize_.height() + 2};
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
  if (enter && tileOf(currentItem()) >= 0 && !currentItem()->isHidden()) return Q_EMIT chosen(tileOf(currentItem()));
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
