#include "ui/folder/strip_model.h"

#include "core/workspace/folder/listing.h"
#include "ui/style/text.h"

namespace diptych {

void StripModel::setListing(std::shared_ptr<const detail::Listing> listing) {
  beginResetModel();
  listing_ = std::move(listing);
  tiles_.clear();
  endResetModel();
}

const StripModel::Tile* StripModel::tile(int row) const {
  const auto found = tiles_.find(row);
  return found == tiles_.end() ? nullptr : &found->second;
}

void StripModel::setTile(int row, Tile tile) {
  constexpr int nearRows = 200;
  std::erase_if(tiles_,
                [row](const std::pair<const int, Tile>& other) { return std::abs(other.first - row) > nearRows; });
  tiles_[row] = std::move(tile);
  Q_EMIT dataChanged(index(row), index(row));
}

void StripModel::outdate() {
  for (auto& [row, tile] : tiles_) tile.isStale = true;
}

int StripModel::rowCount(const QModelIndex& parent) const {
  return listing_ && !parent.isValid() ? static_cast<int>(listing_->items.size()) : 0;
}

QVariant StripModel::data(const QModelIndex& index, int role) const {
  const std::string& name = listing_->items[index.row()].name;
  const Tile* made = tile(index.row());
  switch (role) {
    case Qt::DisplayRole: return shortName(name);
    case Qt::DecorationRole: return made != nullptr && !made->isStale ? made->picture : QVariant();
    case Qt::ToolTipRole: return plainTip((toQt(name) + "\n" + (made != nullptr ? made->trouble : "")).trimmed());
    default: return {};
  }
}

}  // namespace diptych
