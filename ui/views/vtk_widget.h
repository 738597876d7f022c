#pragma once

#include <QVTKOpenGLNativeWidget.h>
#include <vtkGenericOpenGLRenderWindow.h>

#include <QOpenGLContext>
#include <QOpenGLFunctions>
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

  /// True if the CPU does the GPU's work, as on a remote desktop. Known once the widget has been shown.
  bool isEmulated() const { return emulated_; }

 protected:
  void initializeGL() override {
    emulated_ =
        QByteArray(reinterpret_cast<const char*>(context()->functions()->glGetString(GL_RENDERER))).contains("pipe");
    QVTKOpenGLNativeWidget::initializeGL();
  }

  void paintGL() override {
    if (std::exchange(stale_, false)) renderWindow()->Render();
    QVTKOpenGLNativeWidget::paintGL();
  }

 private:
  bool stale_ = false, emulated_ = false;
};

}  // namespace diptych
