#include "core/engine/water/parcels.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/engine/passes/tile.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {

Parcels::Parcels(const Region& image, std::int64_t mostCells) : image_(image) {
  constexpr std::int64_t leastSide = 4;
  const std::int64_t columns = image.size(xAxis), rows = image.size(yAxis);
  const std::int64_t side = std::max<std::int64_t>(std::sqrt(mostCells), leastSide);
  const auto evenShare = [](std::int64_t length, std::int64_t most) {
    return static_cast<int>(divideUp(length, divideUp(length, most)));
  };
  width_ = evenShare(columns, std::max(side, mostCells / rows));
  height_ = evenShare(rows, std::max(leastSide, mostCells / width_));
  // There are at most three nodes for each seam.
  if (2 * (divideUp(rows, height_) * columns + divideUp(columns, width_) * rows) > std::numeric_limits<int>::max() / 3)
    throw usageError("there is too little memory to follow water over so many cells.", {"Raise --memory."});
  across_ = static_cast<int>(divideUp(columns, width_));
  down_ = static_cast<int>(divideUp(rows, height_));
}

Region Parcels::operator[](int parcel) const {
  const std::int64_t left = std::int64_t{parcel % across_} * width_, top = std::int64_t{parcel / across_} * height_;
  return intersection(image_.with(xAxis, left, left + width_).with(yAxis, top, top + height_), image_);
}

kernels::detail::Padded Parcels::cellsOf(int parcel) const { return {boxOf((*this)[parcel])}; }

int Parcels::seamCount() const {
  return static_cast<int>(2 * (down_ * image_.size(xAxis) + across_ * image_.size(yAxis)));
}

int Parcels::seamAt(int x, int y) const {
  const auto columns = static_cast<int>(image_.size(xAxis)), rows = static_cast<int>(image_.size(yAxis));
  const bool isTop = y % height_ == 0, isBottom = y % height_ == height_ - 1 || y == rows - 1;
  if (isTop || isBottom) return (2 * (y / height_) + (isTop ? 0 : 1)) * columns + x;
  return 2 * down_ * columns + (2 * (x / width_) + (x % width_ == 0 ? 0 : 1)) * rows + y;
}

std::vector<int> sidesOf(const kernels::detail::Padded& cells) {
  const kernels::Box& box = cells.box;
  std::vector<int> sides;
  for (int y = box.begin[1]; y < box.end[1]; ++y) {
    const int step = y == box.begin[1] || y == box.end[1] - 1 ? 1 : std::max(box.size(0) - 1, 1);
    for (int x = box.begin[0]; x < box.end[0]; x += step) sides.push_back(cells.at(x, y));
  }
  return sides;
}

}  // namespace diptych::detail
