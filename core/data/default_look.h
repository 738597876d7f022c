#pragma once

#include <optional>
#include <string>

#include "core/data/description.h"

namespace diptych {

// How values are coloured unless someone chooses otherwise: in the window and by `colorize` alike.

/// The share of the values at either end that an automatic range leaves out.
constexpr double outlierShare = 0.001;

/// True if the channels are red, green and blue.
bool isColour(const Description& description);
std::string defaultColourMap(const Description& description);
/// The range that data asks for, whatever its values are.
std::optional<Interval> fixedRange(const Description& description);
/// The range for other data: `bulk` is all but the outliers, and `extent` all.
Interval rangeFor(const Description& description, Interval bulk, Interval extent);
/// The value of an opaque cell's alpha, or 0 without alpha.
float fullOpacity(const Description& description);

}  // namespace diptych
