#include "ui/window/paint_pacer.h"

#include <QCoreApplication>
#include <QWidget>

#include "ui/model/workbench.h"

namespace diptych {
namespace {

constexpr std::chrono::milliseconds longestWait(25);

}  // namespace

PaintPacer::PaintPacer(const Workbench& workbench, QWidget* window) : QObject(window), workbench_(workbench) {
  patience_.setSingleShot(true);
  patience_.setTimerType(Qt::PreciseTimer);
  connect(&patience_, &QTimer::timeout, this, &PaintPacer::release);
  connect(&workbench.previewer, &Previewer::frameChanged, this, &PaintPacer::release);
  window->installEventFilter(this);
}

bool PaintPacer::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::UpdateRequest) return false;
  isHolding_ = !std::exchange(mayPaint_, false) && awaitsQuickFrame();
  if (!isHolding_) patience_.stop();
  if (isHolding_ && !patience_.isActive()) patience_.start(longestWait);
  return isHolding_;
}

bool PaintPacer::awaitsQuickFrame() const {
  const Previewer& previewer = workbench_.previewer;
  return workbench_.document.isDragging() && previewer.frame() && !previewer.isComplete() &&
         previewer.frame()->ready - previewer.frame()->begun < longestWait;
}

void PaintPacer::release() {
  mayPaint_ = true;
  // Qt asks only once until it has painted.
  if (std::exchange(isHolding_, false))
    QCoreApplication::postEvent(parent(), new QEvent(QEvent::UpdateRequest), Qt::LowEventPriority);
}

}  // namespace diptych
