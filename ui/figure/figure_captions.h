#pragma once

#include "ui/figure/figure_layout.h"

// The text above and below a figure's pictures.
namespace diptych {

FigureItem titleItem(const Figure& figure, double width);

/// Says what a picture shows. One of several has a number, from 0, and so a letter.
FigureItem captionItem(const Figure& figure, const FigurePanel& panel, std::optional<std::size_t> number);

/// A side's legends, and the scale and north of its slice if it has one. Before leaves to after what they share.
FigureItem footerItem(const Figure& figure, Side side, const FigurePanel* slice, double width);

}  // namespace diptych
