#include "ui/views/strokes.h"

#include <QPaintEngine>
#include <QPainterPath>
#include <QWidget>
#include <algorithm>
#include <span>

namespace diptych {
namespace {

template <class... Values>
std::size_t hashOf(const Values&... values) {
  QByteArray bytes;
  QDataStream stream(&bytes, QIODevice::WriteOnly);
  (stream << ... << values);
  return qHash(bytes);
}

/// Qt turns every shape that is not named here into one that is.
class Recorder : public QPaintDevice, public QPaintEngine {
 public:
  Recorder(const QWidget& widget, Strokes& strokes) : QPaintEngine(AllFeatures), widget_(widget), strokes_(strokes) {}

  QPaintEngine* paintEngine() const override { return const_cast<Recorder*>(this); }
  Type type() const override { return User; }
  bool begin(QPaintDevice* /*device*/) override { return true; }
  bool end() override { return true; }

  void updateState(const QPaintEngineState& now) override {
    if (now.state() & (DirtyClipPath | DirtyClipRegion | DirtyClipEnabled))
      clip_ = hashOf(painter()->hasClipping(), painter()->clipBoundingRect());
    style_ = hashOf(now.pen(), now.brush(), now.transform(), now.opacity(), now.renderHints().toInt());
  }

  void drawPath(const QPainterPath& path) override { note(hashOf(path), path.controlPointRect()); }

  using QPaintEngine::drawPolygon;
  void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override {
    note(qHashBits(points, count * sizeof *points, mode),
         QPolygonF(QList<QPointF>(points, points + count)).boundingRect());
  }

  void drawTextItem(const QPointF& origin, const QTextItem& item) override {
    const double height = item.ascent() + item.descent();  // Accents and italics overhang by less.
    note(hashOf(origin, item.text(), item.font()),
         QRectF(origin - QPointF(height, 2 * height), QSizeF(item.width() + 2 * height, 3 * height)));
  }

  void drawImage(const QRectF& area, const QImage& image, const QRectF& part, Qt::ImageConversionFlags) override {
    note(qHashBits(image.constBits(), image.sizeInBytes(), hashOf(area, part)), area);
  }

  void drawPixmap(const QRectF& area, const QPixmap& pixmap, const QRectF& part) override {
    drawImage(area, pixmap.toImage(), part, {});
  }

 protected:
  int metric(PaintDeviceMetric metric) const override {
    switch (metric) {
      case PdmWidth: return widget_.width();
      case PdmHeight: return widget_.height();
      case PdmDpiX: return widget_.logicalDpiX();
      case PdmDpiY: return widget_.logicalDpiY();
      default: return QPaintDevice::metric(metric);
    }
  }

 private:
  void note(std::size_t shape, const QRectF& area) {
    const QPen& pen = painter()->pen();
    const QTransform& toWidget = painter()->transform();
    const double scale = pen.isCosmetic() ? 1 : toWidget.mapRect(QRectF(0, 0, 1, 1)).size().width();
    const double reach = 2 + pen.widthF() * std::max(pen.miterLimit(), 1.0) * scale;
    const QRectF reached = toWidget.mapRect(area).adjusted(-reach, -reach, reach, reach);
    strokes_.push_back({qHashMulti(shape, style_, clip_), (reached & widget_.rect()).toAlignedRect()});
  }

  const QWidget& widget_;
  Strokes& strokes_;
  std::size_t style_ = 0, clip_ = 0;
};

}  // namespace

Strokes strokesOf(const std::function<void(QPainter&)>& paint, const QWidget& widget) {
  Strokes strokes;
  Recorder recorder(widget, strokes);
  QPainter painter(&recorder);
  painter.setFont(widget.font());
  paint(painter);
  return strokes;
}

QRect whereDiffer(const Strokes& one, const Strokes& other) {
  const auto [first, otherFirst] = std::ranges::mismatch(one, other);
  const std::span rest(first, one.end()), otherRest(otherFirst, other.end());
  const auto [last, otherLast] = std::mismatch(rest.rbegin(), rest.rend(), otherRest.rbegin(), otherRest.rend());
  QRect bounds;
  const auto add = [&bounds](const Stroke& stroke) { bounds |= stroke.bounds; };
  std::for_each(last, rest.rend(), add);
  std::for_each(otherLast, otherRest.rend(), add);
  return bounds;
}

}  // namespace diptych
