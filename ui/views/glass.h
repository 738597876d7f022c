#pragma once

#include <QPainter>
#include <QPicture>
#include <QWidget>
#include <functional>

namespace diptych {

/// A clear sheet over a VTK view. Qt draws text and lines on it, sharp at any scale and without a new rendering.
class Glass : public QWidget {
 public:
  Glass(QWidget* parent, std::function<void(QPainter&)> paint) : QWidget(parent), paint_(std::move(paint)) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
  }

  /// Repaints if the drawing would differ. Recording it costs far less than blending a sheet the size of the view.
  void refresh() {
    QPicture recording;
    QPainter recorder(&recording);
    recorder.setFont(font());
    paint_(recorder);
    recorder.end();
    if (std::exchange(drawn_, QByteArray(recording.data(), recording.size())) != drawn_) update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paint_(painter);
  }

 private:
  std::function<void(QPainter&)> paint_;
  QByteArray drawn_;
};

}  // namespace diptych
