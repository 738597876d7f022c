#pragma once

#include <QEvent>
#include <QObject>
#include <QPointF>
#include <functional>
#include <optional>

class QKeyEvent;
class QPainter;

namespace diptych {

class Pointer;

/// Lets the keyboard do in a view whatever the left mouse button does. Arrows move a ring, and Enter presses and
/// releases there. It appears with Enter, or with an arrow while a tool is held, and goes with Esc or the real mouse.
class KeyPointer : public QObject {
 public:
  KeyPointer(QWidget* view, const Pointer& pointer, std::function<void()> repaint);

  void paint(QPainter& painter) const;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  /// False for a key that is not its own.
  bool takeKey(const QKeyEvent& key);
  void send(QEvent::Type type);
  void release();
  void dismiss();

  QWidget* view_;
  const Pointer& pointer_;
  std::function<void()> repaint_;
  std::optional<QPointF> place_;
  bool pressed_ = false;
};

}  // namespace diptych
