#include "ui/panels/histogram_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "core/data/logarithmic.h"
#include "ui/style/swatches.h"
#include "ui/style/theme.h"
#include "ui/views/captions.h"

namespace diptych {
namespace {

constexpr double inset = 5, stripHeight = 7;

}  // namespace

HistogramView::HistogramView() {
  setAccessibleName("Histogram");
  setToolTip("Of what is in view. Drag an end of the range, or all of it.");
  setFixedHeight(70);
  setMouseTracking(true);
}

void HistogramView::setLegend(const Legend& legend, const std::optional<Histogram>& behind) {
  histogram_ = legend.histogram;
  behind_ = behind;
  colouring_ = legend.colouring;
  if (!grip_) fitAxis();
  byRatios_ = detail::isLogarithmic(legend.description, axis_);
  update();
}

void HistogramView::fitAxis() {
  axis_ = colouring_.range;
  for (const Histogram& histogram : {histogram_, behind_.value_or(Histogram{})}) {
    if (histogram.count == 0) continue;
    axis_ = {std::min(axis_.low, histogram.extent.low), std::max(axis_.high, histogram.extent.high)};
  }
}

double HistogramView::positionOf(double value) const {
  return inset +
         (onScale(value) - onScale(axis_.low)) / (onScale(axis_.high) - onScale(axis_.low)) * (width() - 2 * inset);
}

QPolygonF HistogramView::outlineOf(const Histogram& histogram, double bottom) const {
  if (histogram.count == 0) return {};
  // Heights go by the square root, and a spike is cut off, so that a plain background does not flatten all else.
  std::vector<int> counts = histogram.bins;
  std::ranges::sort(counts, std::greater());
  const int typical = counts[std::min<std::size_t>(2, counts.size() - 1)];
  const double tallest = std::sqrt(typical > 0 ? std::min(counts[0], 2 * typical) : counts[0]);
  const double left = positionOf(histogram.extent.low), right = std::max(positionOf(histogram.extent.high), left + 2);
  QPolygonF outline{QPointF(left, bottom)};
  for (int bin = 0; bin < std::ssize(histogram.bins); ++bin) {
    const double y = bottom - (bottom - 3) * std::min(std::sqrt(histogram.bins[bin]) / tallest, 1.0);
    for (const double edge : {bin, bin + 1})
      outline << QPointF(std::lerp(left, right, edge / histogram.bins.size()), y);
  }
  return outline << QPointF(right, bottom);
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
  if (colouring_ == Colouring{}) return;
  QPainter painter(this);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  const double bottom = height() - stripHeight - 3;
  const double low = positionOf(colouring_.range.low), high = positionOf(colouring_.range.high);
  painter.fillRect(QRectF(QPointF(low, 0), QPointF(high, bottom)), themed(colour::card));
  painter.setPen(Qt::NoPen);
  painter.setBrush(themed(colour::muted, 0.35));
  if (behind_) painter.drawPolygon(outlineOf(*behind_, bottom));
  painter.setBrush(themed(colour::accent, 0.6));
  painter.drawPolygon(outlineOf(histogram_, bottom));

  QImage strip = colourStrip(colouring_.method == Colouring::Method::colourMap ? colouring_.colourMap : "gray");
  if (colouring_.method == Colouring::Method::composite) {
    QPainter tinter(&strip);
    tinter.setCompositionMode(QPainter::CompositionMode_Multiply);
    tinter.fillRect(strip.rect(), toColour(colouring_.channels[colouring_.channel].colour));
  }
  const auto band = [&](double from, double to) { return QRectF(from, bottom + 3, to - from, stripHeight); };
  painter.fillRect(band(inset, low), strip.pixelColor(0, 0));
  painter.fillRect(band(high, width() - inset), strip.pixelColor(strip.width() - 1, 0));
  painter.drawImage(band(low, high), strip);

  painter.setPen(QPen(themed(colour::muted), 1));
  painter.setBrush(themed(QPalette::Window));
  for (const double x : {low, high}) {
    painter.drawLine(QPointF(x, 0), QPointF(x, bottom));
    painter.drawRoundedRect(QRectF(x - 3, bottom / 2 - 8, 6, 16), 2.5, 2.5);
  }
}

HistogramView::Grip HistogramView::gripAt(double x) const {
  constexpr double reach = 8;
  const bool nearLow = x < positionOf(colouring_.range.low) + reach;
  const bool nearHigh = !nearLow && x > positionOf(colouring_.range.high) - reach;
  return {!nearHigh, !nearLow, x, colouring_.range};
}

void HistogramView::mousePressEvent(QMouseEvent* event) {
  grip_ = gripAt(event->position().x());
  Q_EMIT draggingChanged(true);
}

void HistogramView::mouseMoveEvent(QMouseEvent* event) {
  if (!grip_) {
    const Grip grip = gripAt(event->position().x());
    return setCursor(grip.low && grip.high ? Qt::OpenHandCursor : Qt::SizeHorCursor);
  }
  const double perPixel = (onScale(axis_.high) - onScale(axis_.low)) / (width() - 2 * inset);
  const double shift = (event->position().x() - grip_->x) * perPixel;
  const auto moved = [&](double end, bool isHeld) {
    return !isHeld ? end : byRatios_ ? end * std::exp(shift) : end + shift;
  };
  const Interval range{moved(grip_->range.low, grip_->low), moved(grip_->range.high, grip_->high)};
  if (range.high > range.low) Q_EMIT rangeMoved(range);
}

void HistogramView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  grip_.reset();
  fitAxis();
  update();
  Q_EMIT draggingChanged(false);
}

}  // namespace diptych
