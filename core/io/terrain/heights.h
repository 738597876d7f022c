#pragma once

#include "core/data/dataset.h"

// What follows for heights from their CRS and their values.
namespace diptych::detail {

/// Metres upward per unit of a CRS's vertical part, which is negative for depths. Nothing if it has none.
std::optional<double> metresUpwardIn(const Crs& crs);

/// Gives heights their quantity and unit. The file's unit counts before that of the CRS, unless `crsIsTheUsers`.
void settleHeightUnit(Description& description, bool crsIsTheUsers);

/// The largest share by which a map's lengths differ from the ground's, in any direction.
double stretchOf(const Affine& metric, double metresPerUnit);
constexpr double harmlessStretch = 0.02;

/// Of an unknown unit, and of coordinates that are not the lengths they are taken for.
void warnOfDoubtfulLengths(Dataset& dataset);

/// Looks at a few blocks for a value such as -9999, if none is declared as nodata.
void warnOfUndeclaredNodata(Dataset& dataset);

}  // namespace diptych::detail
