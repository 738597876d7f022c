#pragma once

#include <QString>

namespace diptych {

struct Grid;

/// A length, an area or a volume in powers of `Grid::lengthUnit`, put in a unit that suits it: "3.2 km²", "41 mL".
QString extentText(double extent, int dimensions, const Grid& grid);

}  // namespace diptych
