#pragma once

#include <QColor>
#include <QImage>
#include <QPointF>
#include <QSize>
#include <memory>
#include <optional>

#include "core/view/solid_limits.h"
#include "core/workspace/workspace.h"

class QWidget;

namespace diptych {

struct Solids;

/// Renders volumes and terrain through VTK, with before left of a line and after right of it.
class SolidCanvas {
 public:
  /// How finely volumes are sampled.
  enum class Care { hasty, usual, print };

  struct Settings {
    Orbit orbit;
    SolidLook look;
    double exaggeration = 1;  ///< Of a surface's heights.
    double split = 0.5;       ///< The share of the width that before gets.
    bool wipes = true;        ///< The two are parts of one picture, and not a picture each.
    Care care = Care::usual;
    QSize size;
    QColor background;
    bool operator==(const Settings&) const = default;
  };

  explicit SolidCanvas(QWidget* parent);
  ~SolidCanvas();

  QWidget* widget() const;
  /// What the graphics card has for solids. Nothing if the CPU does its work, or before the widget has been shown.
  std::optional<detail::SolidRoom> room() const;
  /// Renders again only if something has changed, since that can take half a second. `solids` may be null.
  void show(const std::shared_ptr<const Solids>& solids, const Settings& settings);
  /// The solids on show, rendered with other settings, whose size is in pixels.
  QImage picture(Settings settings);

  /// What one pixel spans at the place that the eye looks at, in radii of the data.
  double radiiPerPixel() const;
  /// Between the view and the world's x and y on a side's surface, as finely as its mesh. Nothing if they miss it.
  std::optional<QPointF> groundToView(Side side, Vec3 world) const;
  std::optional<Vec3> groundAt(Side side, QPointF point) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace diptych
