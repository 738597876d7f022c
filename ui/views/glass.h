#pragma once

#include <QPainter>
#include <QWidget>
#include <functional>

#include "ui/views/strokes.h"

namespace diptych {

/// A clear sheet over a VTK view. Qt draws text and lines on it, sharp at any scale and without a new rendering.
class Glass : public QWidget {
 public:
  Glass(QWidget* parent, std::function<void(QPainter&)> paint) : QWidget(parent), paint_(std::move(paint)) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
  }

  /// Repaints where the drawing would differ. Finding that costs far less than blending a sheet the size of the view.
  void refresh() {
    const Strokes old = std::exchange(drawn_, strokesOf(paint_, *this));
    update(whereDiffer(old, drawn_));
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paint_(painter);
  }

 private:
  std::function<void(QPainter&)> paint_;
  Strokes drawn_;
};

}  // namespace diptych
