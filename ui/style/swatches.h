#pragma once

#include <QColor>
#include <QIcon>
#include <cstdint>

namespace diptych {

/// To and from a pixel of a `ColourTable`.
QColor toColour(std::uint32_t pixel);
std::uint32_t toPixel(const QColor& colour);

/// A small square of one colour, or only its edge for what is hidden.
QIcon swatchOf(const QColor& colour, bool filled = true);

}  // namespace diptych
