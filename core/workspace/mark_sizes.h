#pragma once

#include "core/workspace/measure.h"

namespace diptych::detail {

/// False for a line and an angle, which hold no cells.
inline bool isRegion(const Mark& mark) { return mark.shape != Mark::Shape::line && mark.shape != Mark::Shape::angle; }

/// A line's length or a region's area in `Grid::lengthUnit`, or an angle in degrees. A picture's are counted in its own
/// pixels, and a sinogram has none: NaN.
double sizeOf(const Mark& mark, const Grid& grid);

/// What is known of the marks on one side.
struct MeasuredSide {
  std::string title;
  RegionTable table;  ///< Without rows if no mark is a region.
};

/// The columns of `regionHeader`, and then each row's side and its mark's size. Lines and angles have no statistics.
std::string marksCsv(const std::string& inputName, const std::vector<Mark>& marks,
                     const std::vector<MeasuredSide>& sides, bool withIntegral);

}  // namespace diptych::detail
