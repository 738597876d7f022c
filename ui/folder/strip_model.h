#pragma once

#include <QAbstractListModel>
#include <QImage>
#include <map>
#include <memory>

namespace diptych {

namespace detail {
struct Listing;
}

/// A folder's names, and the thumbnails of those that are in sight or near it.
class StripModel : public QAbstractListModel {
 public:
  struct Tile {
    QImage picture;
    QString excuse;   ///< In a word or two, why there is no picture.
    QString trouble;  ///< That in full, or what the file is without.
    bool isStale = false;
  };

  using QAbstractListModel::QAbstractListModel;

  const std::shared_ptr<const detail::Listing>& listing() const { return listing_; }
  void setListing(std::shared_ptr<const detail::Listing> listing);
  /// Null until it has been made.
  const Tile* tile(int row) const;
  /// Forgets the tiles that are far from this one.
  void setTile(int row, Tile tile);
  /// The tiles stay on show until there are new ones.
  void outdate();

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

 private:
  std::shared_ptr<const detail::Listing> listing_;
  std::map<int, Tile> tiles_;
};

}  // namespace diptych
