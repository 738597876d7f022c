#pragma once

#include <QObject>
#include <optional>

#include "core/view/frame.h"

namespace diptych {

/// What the left mouse button does in a slice view.
enum class Tool { move, line, rectangle, ellipse, polygon, angle, box };

/// True for the tools that take a click for each corner.
inline bool takesClicks(Tool tool) { return tool == Tool::polygon || tool == Tool::angle; }

/// A place in the world that the mouse is over, and the sides whose world that is.
struct Spot {
  Vec3 world;
  BySide<bool> sides;
  bool operator==(const Spot&) const = default;
};

/// The passing state of mouse and keyboard, which no file keeps.
class Pointer : public QObject {
  Q_OBJECT

 public:
  Tool tool() const { return tool_; }
  const std::optional<Spot>& spot() const { return spot_; }
  /// True while the key that shows the original is held.
  bool isPeeking() const { return peeking_; }
  /// The step that `Tool::box` sets the box of.
  std::size_t boxStep() const { return boxStep_; }
  /// May be past the last mark.
  std::size_t selectedMark() const { return selectedMark_; }

  void startBox(std::size_t step) {
    boxStep_ = step;
    tool_ = Tool::box;
    Q_EMIT toolChanged();
  }
  void selectMark(std::size_t index) {
    if (std::exchange(selectedMark_, index) != index) Q_EMIT selectionChanged();
  }
  void setTool(Tool tool) {
    if (std::exchange(tool_, tool) != tool) Q_EMIT toolChanged();
  }
  void setSpot(const std::optional<Spot>& spot) {
    if (std::exchange(spot_, spot) != spot) Q_EMIT moved();
  }
  void setPeeking(bool peeking) {
    if (std::exchange(peeking_, peeking) != peeking) Q_EMIT peekingChanged();
  }

 Q_SIGNALS:
  void toolChanged();
  void selectionChanged();
  void moved();
  void peekingChanged();

 private:
  Tool tool_ = Tool::move;
  std::optional<Spot> spot_;
  bool peeking_ = false;
  std::size_t boxStep_ = 0, selectedMark_ = 0;
};

}  // namespace diptych
