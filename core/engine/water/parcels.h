#pragma once

#include <vector>

#include "core/data/region.h"
#include "kernels/water/padded.h"

namespace diptych::detail {

/// Cuts a plane into rectangles that are solved alone. The cells along their sides are the seams, through which they
/// are joined (Barnes, 2016 and 2017). Squares have the fewest.
class Parcels {
 public:
  Parcels(const Region& image, std::int64_t mostCells);

  int count() const { return across_ * down_; }
  Region operator[](int parcel) const;
  /// With one more cell on each side, as far as the plane goes.
  Region withRim(int parcel) const { return intersection((*this)[parcel].grown(1, 1, 0), image_); }
  kernels::detail::Padded cellsOf(int parcel) const;
  int parcelAt(int x, int y) const { return y / height_ * across_ + x / width_; }
  bool contains(int x, int y) const { return x >= 0 && x < image_.end[xAxis] && y >= 0 && y < image_.end[yAxis]; }

  /// Not every number below this is used.
  int seamCount() const;
  /// For a cell along the side of a parcel.
  int seamAt(int x, int y) const;
  int seamOf(const kernels::detail::Padded& cells, int cell) const { return seamAt(cells.xOf(cell), cells.yOf(cell)); }

  /// For each place of a parcel's rim: `valueOf(seam)`, or `beyond` outside the plane.
  template <class T, class ValueOf>
  std::vector<T> rimOf(int parcel, T beyond, const ValueOf& valueOf) const {
    const kernels::detail::Padded cells = cellsOf(parcel);
    std::vector<T> values(cells.rimCount(), beyond);
    for (int place = 0; place < cells.rimCount(); ++place) {
      const int x = cells.xOf(cells.rimCell(place)), y = cells.yOf(cells.rimCell(place));
      if (contains(x, y)) values[place] = valueOf(seamAt(x, y));
    }
    return values;
  }

 private:
  Region image_;
  int width_, height_, across_, down_;
};

/// The cells along the sides of a box.
std::vector<int> sidesOf(const kernels::detail::Padded& cells);

}  // namespace diptych::detail
