#pragma once

#include <QWidget>
#include <optional>
#include <vector>

#include "core/data/description.h"

namespace diptych {

/// Curves over one axis. A curve breaks where a value is NaN.
class Plot : public QWidget {
  Q_OBJECT

 public:
  struct Curve {
    QString name;
    QColor colour;
    std::vector<double> x, y;
    bool ownScale = false;  ///< It is in another unit, and has its axis on the right.
  };
  struct Content {
    std::vector<Curve> curves;
    QString xUnit;
    std::optional<double> marker;  ///< A place on the x axis.
    bool showsY = true;
  };

  explicit Plot(const QString& name);

  void setContent(Content content);
  const Content& content() const { return content_; }

 Q_SIGNALS:
  void picked(double x);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  QRectF chartArea() const;
  QPointF toScreen(double x, double y, bool ownScale) const;
  void paintAxes(QPainter& painter) const;

  Content content_;
  Interval x_, y_, otherY_;
};

}  // namespace diptych
