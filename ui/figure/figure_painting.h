#pragma once

#include <string>

#include "ui/figure/figure.h"

// These take a computed figure, and may run in the background.
namespace diptych {

/// At the figure's dpi, which the image states.
QImage figureImage(const Figure& figure);

/// The bytes of a file. In PDF and SVG only the pictures are pixels.
std::string figureFile(const Figure& figure, detail::FigureFormat format);

/// What the figure leaves out of what was asked for, if anything.
std::vector<std::string> figureWarnings(const Figure& figure);

}  // namespace diptych
