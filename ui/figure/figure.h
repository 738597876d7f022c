#pragma once

#include <QImage>
#include <QRectF>
#include <QString>
#include <optional>
#include <vector>

#include "core/steps/layers/colour_key.h"
#include "core/view/figure_options.h"
#include "core/workspace/workspace.h"

namespace diptych {

using detail::FigureOptions;
using detail::FigureParts;
using detail::FigureSides;

/// What one or two of a figure's pictures look at: a slice, or else the 3D view.
struct FigureView {
  std::string name;
  /// Sees just what is to be shown. The cameras of one world have pixels of one length, so that they share a scale.
  Camera camera;
  Grid grid;
  BySide<bool> sides;
  BySide<QImage> solids;  ///< Of the 3D view; compared sides are one picture, as after.

  bool isSolid() const { return name == "3d"; }
};

/// All that a figure is drawn from. It is a plain value, so that it can be drawn in the background.
struct Figure {
  FigureOptions options;  ///< With its sides and parts filled in.
  Inputs inputs;
  FrameRequest request;  ///< The window's, with slices that only keep its contrast.
  ViewSettings settings;
  std::vector<Mark> marks;
  std::vector<Vec3> pins;
  std::vector<FigureView> views;
  bool comparable = true;
  BySide<std::set<float>> solidLabels;

  // These come from `computeFigure`.
  std::shared_ptr<const Frame> frame;  ///< It starts with one slice for each view but the 3D one, which is the last.
  BySide<std::vector<detail::ColourKey>> keys;
  BySide<double> northDegrees;

  bool isCompared() const { return options.sides == FigureSides::compared; }
};

}  // namespace diptych
