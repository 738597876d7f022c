#pragma once

#include <QString>

namespace diptych {

struct Crs;
struct Grid;

/// A length, an area or a volume in powers of `Grid::lengthUnit`, put in a unit that suits it: "3.2 km²", "41 mL".
QString extentText(double extent, int dimensions, const Grid& grid);

/// Empty where GDAL has only a placeholder for its name.
QString crsText(const Crs& crs);

}  // namespace diptych
