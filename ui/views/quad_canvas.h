#pragma once

#include <memory>
#include <vector>

class QColor;
class QWidget;

namespace diptych {

struct Quad;

/// Must be called before the application is made.
void prepareOpenGl();

/// Shows quads as textured polygons, through VTK.
class QuadCanvas {
 public:
  explicit QuadCanvas(QWidget* parent);
  ~QuadCanvas();

  QWidget* widget() const;
  /// They are drawn at the next repaint, if anything has changed. A picture is uploaded only once.
  void show(const std::vector<Quad>& quads, const QColor& background);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace diptych
