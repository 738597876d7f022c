#pragma once

#include "core/data/contours.h"
#include "core/steps/layers/colour_key.h"
#include "ui/figure/figure_style.h"

namespace diptych {

/// A colour bar, or swatches with their names in as many columns as fit.
FigureItem keyItem(const detail::ColourKey& key, double mostWidth);
FigureItem contoursItem(const detail::Contours& contours);

}  // namespace diptych
