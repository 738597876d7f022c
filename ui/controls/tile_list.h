#pragma once

#include <QListWidget>

namespace diptych {

struct Thumbnail;

/// A grid of captioned thumbnails, which are blank until they arrive.
class TileList : public QListWidget {
  Q_OBJECT

 public:
  TileList(const QString& name, QSize pictureSize);

  QListWidgetItem* addTile(const QString& caption, const QString& tip = {});
  void setThumbnail(int row, const Thumbnail& thumbnail);
  /// Says in a word or two, in place of the picture, why there is none.
  void setExcuse(int row, const QString& excuse, const QString& tip);
  /// The size of the thumbnails to make, in the screen's own pixels.
  QSize thumbnailSize() const { return iconSize() * devicePixelRatio(); }
  /// The size that shows so many tiles.
  QSize sizeFor(int columns, int rows) const;
  QModelIndex indexAt(const QPoint& point) const override;

 Q_SIGNALS:
  /// By a click or the Enter key.
  void chosen(int row);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QIcon framed(const QImage& image, const QString& text = {}) const;
};

}  // namespace diptych
