#pragma once

#include <QListWidget>

namespace diptych {

struct Thumbnail;

/// A grid of captioned thumbnails, which are blank until they arrive. A `tile` counts them without the headings.
class TileList : public QListWidget {
  Q_OBJECT

 public:
  TileList(const QString& name, QSize pictureSize);

  QListWidgetItem* addTile(const QString& caption, const QString& tip = {});
  /// Over the tiles that are added next, on a line of its own that is so many tiles wide.
  QListWidgetItem* addHeading(const QString& text, int columns);
  /// -1 for a heading or for none.
  int tileOf(const QListWidgetItem* wanted) const;
  void setThumbnail(int tile, const Thumbnail& thumbnail);
  /// Says in a word or two, in place of the picture, why there is none.
  void setExcuse(int tile, const QString& excuse, const QString& tip);
  /// The size of the thumbnails to make, in the screen's own pixels.
  QSize thumbnailSize() const { return iconSize() * devicePixelRatio(); }
  /// The size that shows so many tiles.
  QSize sizeFor(int columns, int rows) const;
  QModelIndex indexAt(const QPoint& point) const override;

 Q_SIGNALS:
  /// By a click or the Enter key.
  void chosen(int tile);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QIcon framed(const QImage& image, const QString& text = {}) const;
  /// Null if there are fewer.
  QListWidgetItem* itemOf(int tile) const;

  QSize tileSize_;
};

}  // namespace diptych
