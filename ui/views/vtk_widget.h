#pragma once

#include <QVTKOpenGLNativeWidget.h>
#include <vtkGenericOpenGLRenderWindow.h>

#include <utility>

namespace diptych {

/// A VTK window that leaves input to its parent, and renders only when it is told that its scene has changed.
class VtkWidget : public QVTKOpenGLNativeWidget {
 public:
  explicit VtkWidget(QWidget* parent) : QVTKOpenGLNativeWidget(parent) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setFocusPolicy(Qt::NoFocus);
    renderWindow()->SetMultiSamples(0);
  }

  /// Any number of calls before the next repaint cost one rendering.
  void renderSoon() {
    stale_ = true;
    update();
  }

 protected:
  void paintGL() override {
    if (std::exchange(stale_, false)) renderWindow()->Render();
    QVTKOpenGLNativeWidget::paintGL();
  }

 private:
  bool stale_ = false;
};

}  // namespace diptych
