#pragma once

#include <QVTKOpenGLNativeWidget.h>
#include <vtkGenericOpenGLRenderWindow.h>

#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QPaintEvent>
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
    window()->installEventFilter(this);
    presentSoon();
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
    if (std::exchange(stale_, false)) {
      setAttribute(Qt::WA_UpdatesDisabled);  // VTK would call `update()` for what is being painted already.
      renderWindow()->Render();
      setAttribute(Qt::WA_UpdatesDisabled, false);
    }
    QVTKOpenGLNativeWidget::paintGL();
  }

  bool eventFilter(QObject* /*window*/, QEvent* event) override {
    if (event->type() == QEvent::UpdateRequest && stale_ && isVisible() && isValid()) {
      QPaintEvent all(rect());
      paintEvent(&all);
      presentSoon();
    }
    return false;
  }

 private:
  /// Any change has Qt present the whole window. After `update()` it would also repaint and upload all that lies over
  /// and under this widget, which takes longer than the rest of a frame.
  void presentSoon() { window()->update(window()->width() - 1, window()->height() - 1, 1, 1); }

  bool stale_ = false, emulated_ = false;
};

}  // namespace diptych
