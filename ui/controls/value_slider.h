#pragma once

#include <QWidget>
#include <optional>

#include "core/data/description.h"

namespace diptych {

/// A slider over real numbers, with one handle for a value or two for a range. It moves in round steps.
class ValueSlider : public QWidget {
  Q_OBJECT

 public:
  struct Scale {
    Interval span{0, 1};
    bool logarithmic = false;
    bool whole = false;
  };

  ValueSlider(const QString& name, Scale scale);

  void setScale(Scale scale);
  /// Without a value there is no handle until the user clicks.
  void setValue(std::optional<Interval> value, bool isRange = false);
  /// Marks the value that a range took.
  void setDrawn(std::optional<double> drawn);
  QSize sizeHint() const override { return {60, 22}; }

 Q_SIGNALS:
  /// By the user. The ends are equal unless it is a range.
  void moved(diptych::Interval value);
  void draggingChanged(bool dragging);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  double positionOf(double value) const;
  double valueAt(double x) const;
  double stepAt(double value) const;
  void moveHandle(double value);

  Scale scale_;
  std::optional<Interval> value_;
  std::optional<double> drawn_;
  bool isRange_ = false;
  bool holdsHigh_ = true;
};

}  // namespace diptych
