#include "ui/controls/value_slider.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "core/view/ticks.h"
#include "ui/style/theme.h"

namespace diptych {
namespace {

constexpr double inset = 8;

}  // namespace

ValueSlider::ValueSlider(const QString& name, Scale scale) {
  setAccessibleName(name);
  setFocusPolicy(Qt::StrongFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  setScale(scale);
}

void ValueSlider::setScale(Scale scale) {
  scale_ = scale;
  scale_.logarithmic &= scale.span.low > 0;
  if (!(scale.span.high > scale.span.low)) scale_.span.high = scale.span.low + 1;
  update();
}

void ValueSlider::setValue(std::optional<Interval> value, bool isRange) {
  if (value == value_ && isRange == isRange_) return;
  value_ = value;
  isRange_ = isRange;
  setAccessibleDescription(value ? QString::number(value->low) : QString());
  update();
}

void ValueSlider::setDrawn(std::optional<double> drawn) {
  if (std::exchange(drawn_, drawn) != drawn) update();
}

double ValueSlider::positionOf(double value) const {
  const auto [low, high] = scale_.span;
  value = std::clamp(value, low, high);
  const double share = scale_.logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  return inset + share * (width() - 2 * inset);
}

double ValueSlider::valueAt(double x) const {
  const auto [low, high] = scale_.span;
  const double share = std::clamp((x - inset) / (width() - 2 * inset), 0.0, 1.0);
  return scale_.logarithmic ? low * std::pow(high / low, share) : std::lerp(low, high, share);
}

double ValueSlider::stepAt(double value) const {
  const double step = scale_.logarithmic ? roundLength(std::max(value, scale_.span.low) / 50)
                                         : roundLength((scale_.span.high - scale_.span.low) / 200);
  return scale_.whole ? std::max(step, 1.0) : step;
}

void ValueSlider::moveHandle(double value) {
  const double step = stepAt(value);
  value = std::clamp(std::round(value / step) * step + 0.0, scale_.span.low, scale_.span.high);
  Interval next{value, value};
  if (isRange_ && value_) {
    const double other = holdsHigh_ ? value_->low : value_->high;
    if (value != other) holdsHigh_ = value > other;
    next = {std::min(value, other), std::max(value, other)};
  }
  if (next == value_) return;
  setValue(next, isRange_);
  Q_EMIT moved(next);
}

void ValueSlider::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const double y = height() / 2.0;
  const QColor ink = themed(isEnabled() ? colour::accent : colour::faint);
  const auto bar = [&](double from, double to, const QColor& color) {
    painter.setPen(QPen(color, 3, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(from, y), QPointF(to, y));
  };
  bar(inset, width() - inset, themed(colour::border));
  if (!value_) return;

  // A single value is measured from zero, or from the end nearest to it.
  bar(positionOf(isRange_ ? value_->low : 0), positionOf(value_->high), ink);
  for (const bool high : {false, true}) {
    if (!high && !isRange_) continue;
    const QPointF centre(positionOf(high ? value_->high : value_->low), y);
    if (hasFocus() && (high == holdsHigh_ || !isRange_)) {
      painter.setPen(Qt::NoPen);
      painter.setBrush(themed(colour::accent, 0.35));
      painter.drawEllipse(centre, inset, inset);
    }
    painter.setPen(QPen(ink, 1.5));
    painter.setBrush(isEnabled() ? QColor(Qt::white) : themed(colour::card));
    painter.drawEllipse(centre, 5, 5);
  }
  if (isRange_ && drawn_) {
    painter.setPen(QPen(themed(colour::warning), 2, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(positionOf(*drawn_), y - 5), QPointF(positionOf(*drawn_), y + 5));
  }
}

void ValueSlider::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return event->ignore();
  const double x = event->position().x();
  holdsHigh_ = !value_ || x > (positionOf(value_->low) + positionOf(value_->high)) / 2;
  Q_EMIT draggingChanged(true);
  // Taking hold of a handle must not nudge a value that was typed.
  const bool onHandle = value_ && std::abs(x - positionOf(holdsHigh_ ? value_->high : value_->low)) <= 5;
  if (!onHandle) moveHandle(valueAt(x));
  update();
}

void ValueSlider::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() & Qt::LeftButton) moveHandle(valueAt(event->position().x()));
}

void ValueSlider::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) Q_EMIT draggingChanged(false);
}

void ValueSlider::keyPressEvent(QKeyEvent* event) {
  const double value = !value_ ? scale_.span.low : holdsHigh_ ? value_->high : value_->low;
  const double step = stepAt(value) * (event->modifiers() & Qt::ShiftModifier ? 10 : 1);
  switch (event->key()) {
    case Qt::Key_Left: return moveHandle(value - step);
    case Qt::Key_Right: return moveHandle(value + step);
    case Qt::Key_Home: return moveHandle(scale_.span.low);
    case Qt::Key_End: return moveHandle(scale_.span.high);
    case Qt::Key_Space: holdsHigh_ = !holdsHigh_; return update();
    default: QWidget::keyPressEvent(event);
  }
}

}  // namespace diptych
