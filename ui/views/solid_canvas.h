#pragma once

#include <QColor>
#include <QPointF>
#include <QSize>
#include <memory>
#include <optional>

#include "core/data/geometry.h"

class QWidget;

namespace diptych {

enum class Side;
struct Solids;

/// Renders volumes and terrain through VTK, with before left of a line and after right of it.
class SolidCanvas {
 public:
  struct Settings {
    Vec3 towardsEye;  ///< Of length 1.
    double zoom = 1;
    double exaggeration = 1;  ///< Of a surface's heights.
    double split = 0.5;       ///< The share of the width that before gets.
    bool wipes = true;        ///< The two are parts of one picture, and not a picture each.
    bool hasty = false;       ///< Volumes may be sampled coarsely, to keep up with a drag.
    QSize size;
    QColor background;
    bool operator==(const Settings&) const = default;
  };

  explicit SolidCanvas(QWidget* parent);
  ~SolidCanvas();

  QWidget* widget() const;
  /// Renders again only if something has changed, since that can take half a second. `solids` may be null.
  void show(const std::shared_ptr<const Solids>& solids, const Settings& settings);

  /// Between the view and the world's x and y on a side's surface, as finely as its mesh. Nothing if they miss it.
  std::optional<QPointF> groundToView(Side side, Vec3 world) const;
  std::optional<Vec3> groundAt(Side side, QPointF point) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace diptych
