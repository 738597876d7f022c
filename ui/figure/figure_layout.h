#pragma once

#include "ui/figure/figure.h"
#include "ui/figure/figure_style.h"

namespace diptych {

/// One picture.
struct FigurePanel {
  std::size_t view = 0;
  Side side = Side::after;  ///< After, where the sides are compared.
  QRectF area;              ///< On whole pixels.
  Camera camera;            ///< With the figure's units as its pixels.
};

struct FigureLayout {
  QSizeF size;
  std::vector<FigurePanel> panels;
  std::vector<std::pair<QPointF, FigureItem>> items;  ///< The title, captions, legends and scales.
};

/// Makes the pictures as large as the page allows. Before a figure is computed it has no legends, which leaves them
/// more room. Throws a usage error if there is none.
FigureLayout layOut(const Figure& figure);

/// True if the view's pictures have coordinates around them.
bool hasTicks(const Figure& figure, const FigureView& view);

}  // namespace diptych
