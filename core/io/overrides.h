#pragma once

#include "core/io/open.h"

namespace diptych {

/// Applies the user's band, kind, CRS and nodata to what a reader found, and completes what follows from them.
void applyOverrides(Dataset& dataset, const OpenOptions& options);

/// The value that stands for `nodata` in a type, or nothing if the type has none such or it is NaN.
std::optional<double> storedNodata(double nodata, ValueType type);

}  // namespace diptych
