#pragma once

#include "core/view/camera.h"
#include "ui/figure/figure_style.h"

// What tells a figure's size and place. Each camera has the figure's units as its pixels.
namespace diptych {

FigureItem scaleBarItem(const Grid& grid, const Camera& camera, double mostWidth);
FigureItem northArrowItem(double degreesClockwise);

/// What the ticks take left of a picture, and below it.
double roomForTicks(const Grid& grid);
/// Around a picture whose corner is the origin.
void paintTicks(QPainter& painter, const Grid& grid, const Camera& camera);
/// The sides of a patient, at the edges of such a picture.
void paintSidesOfBody(QPainter& painter, const Camera& camera);

}  // namespace diptych
