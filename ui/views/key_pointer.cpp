#include "ui/views/key_pointer.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QWidget>
#include <algorithm>

#include "ui/model/pointer.h"
#include "ui/style/theme.h"
#include "ui/views/captions.h"
#include "ui/views/gestures.h"

namespace diptych {
namespace {

bool isEnter(const QKeyEvent& key) { return key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter; }

bool belongsToDrag(const QKeyEvent& key) {
  return isEnter(key) || !arrowOf(key).isNull() || key.key() == Qt::Key_Shift || key.key() == Qt::Key_Control;
}

}  // namespace

KeyPointer::KeyPointer(QWidget* view, const Pointer& pointer, std::function<void()> repaint)
    : view_(view), pointer_(pointer), repaint_(std::move(repaint)) {
  view->installEventFilter(this);
  connect(&pointer, &Pointer::toolChanged, this, &KeyPointer::release);
}

void KeyPointer::paint(QPainter& painter) const {
  if (!place_) return;
  painter.setBrush(Qt::NoBrush);
  for (const QPen& pen : {QPen(Qt::white, 4), QPen(themed(colour::accent), 2)}) {
    painter.setPen(pen);
    painter.drawEllipse(*place_, 8, 8);
    painter.drawPoint(*place_);
  }
  paintStatus(painter, view_->rect(), pressed_ ? "Enter lets go" : "Enter presses, Esc leaves", 1);
}

bool KeyPointer::eventFilter(QObject* /*watched*/, QEvent* event) {
  switch (event->type()) {
    case QEvent::KeyPress: return takeKey(*static_cast<QKeyEvent*>(event));
    // A command could take away what is being dragged.
    case QEvent::ShortcutOverride:
      if (!belongsToDrag(*static_cast<QKeyEvent*>(event))) release();
      break;
    case QEvent::MouseMove:
    case QEvent::MouseButtonPress:
      if (event->spontaneous()) dismiss();
      break;
    case QEvent::FocusOut: dismiss(); break;
    default: break;
  }
  return false;
}

bool KeyPointer::takeKey(const QKeyEvent& key) {
  if (key.key() == Qt::Key_Escape) dismiss();
  const QPointF way = arrowOf(key);
  const bool isWanted = place_ || pointer_.tool() != Tool::move;
  if (!isEnter(key) && (way.isNull() || !isWanted)) return false;

  const double pixels = key.modifiers() & Qt::ControlModifier ? 1 : key.modifiers() & Qt::ShiftModifier ? 50 : 10;
  const QPointF next = place_.value_or(view_->rect().center()) + way * pixels;
  place_ = {std::clamp(next.x(), 0.0, view_->width() - 1.0), std::clamp(next.y(), 0.0, view_->height() - 1.0)};
  send(QEvent::MouseMove);
  if (isEnter(key) && isWanted && !std::exchange(pressed_, true)) {
    send(QEvent::MouseButtonPress);
    if (pointer_.tool() == Tool::polygon) release();  // Its corners are clicked, not dragged.
  } else if (isEnter(key)) {
    release();
  }
  repaint_();
  return true;
}

void KeyPointer::send(QEvent::Type type) {
  QMouseEvent event(type, *place_, view_->mapToGlobal(*place_),
                    type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton, pressed_ ? Qt::LeftButton : Qt::NoButton,
                    {});
  QCoreApplication::sendEvent(view_, &event);
}

void KeyPointer::release() {
  if (!std::exchange(pressed_, false)) return;
  send(QEvent::MouseButtonRelease);
  repaint_();
}

void KeyPointer::dismiss() {
  release();
  if (std::exchange(place_, std::nullopt)) repaint_();
}

}  // namespace diptych
