#include "ui/figure/figure_scales.h"

#include <algorithm>
#include <cmath>

#include "core/data/microscopic.h"
#include "core/view/ticks.h"
#include "ui/style/scale_bar_text.h"
#include "ui/views/annotations.h"

namespace diptych {
namespace {

constexpr double tickLength = 3.5;

int axisOf(Vec3 direction) {
  return std::ranges::max({0, 1, 2}, {}, [&](int axis) { return std::abs(direction[axis]); });
}

/// With all its digits, but without what rounding left beyond them.
QString coordinateText(double value) { return numberText(value, 10); }

struct Ruler {
  QString title;
  std::function<QString(double)> text = coordinateText;
};

bool isInDegrees(const Grid& grid) { return grid.crs.geographic && grid.crs.unit == 1; }

Ruler rulerFor(const Grid& grid, int axis, double span) {
  const auto inUnitsOf = [](double unit) { return [unit](double value) { return coordinateText(value / unit); }; };
  const QString letter(QChar("xyz"[axis]));
  if (grid.space == Space::sinogram) return {axis == 0 ? "Time (µs)" : "Detector"};
  if (detail::isMicroscopic(grid)) return {letter + " (µm)", inUnitsOf(1 / detail::micronsPerMillimetre)};
  if (grid.space == Space::patient) return {QStringList{"Left", "Posterior", "Superior"}[axis] + " (mm)"};
  if (grid.space != Space::ground) return {letter + " (" + toQt(grid.lengthUnit()) + ")"};
  if (isInDegrees(grid)) {
    return {"", [axis](double degrees) {
              if (std::abs(degrees) > 180) degrees = std::remainder(degrees, 360);
              const QString side = degrees == 0 ? "" : QString(QChar((axis == 0 ? "EW" : "NS")[degrees < 0]));
              return coordinateText(std::abs(degrees)) + "°" + side;
            }};
  }
  if (grid.crs.geographic) return {axis == 0 ? "Longitude" : "Latitude"};
  if (grid.crs.wkt.empty()) return {letter};
  const QString name = axis == 0 ? "Easting" : "Northing";
  constexpr double foot = 0.3048, widestInMetres = 6000;
  if (grid.crs.unit != 1) return {std::abs(grid.crs.unit - foot) < 1e-4 ? name + " (ft)" : name};
  return span > widestInMetres ? Ruler{name + " (km)", inUnitsOf(1000)} : Ruler{name + " (m)"};
}

/// Along x from the origin. Its ticks point to `outward`, which is 1 or -1.
void paintRuler(QPainter& painter, const Ruler& ruler, double from, double to, double width, double outward) {
  const Interval range{std::min(from, to), std::max(from, to)};
  std::vector<double> ticks;
  for (int intervals = std::max(static_cast<int>(width / 55), 3); intervals >= 1; --intervals) {
    ticks = ticksIn(range, intervals);
    double widest = 0;
    for (const double tick : ticks) widest = std::max(widest, textWidth(ruler.text(tick), Lettering::small));
    if (ticks.size() < 2 || (ticks[1] - ticks[0]) / (range.high - range.low) * width > widest + 10) break;
  }
  const double numbers = outward > 0 ? tickLength + 10 : -tickLength - 3;
  for (const double tick : ticks) {
    const double x = (tick - from) / (to - from) * width;
    painter.drawLine(QPointF(x, 0), QPointF(x, outward * tickLength));
    constexpr double overhang = 5;
    const double half = textWidth(ruler.text(tick), Lettering::small) / 2;
    if (x - half > -overhang && x + half < width + overhang)
      writeText(painter, {x, numbers}, ruler.text(tick), Lettering::small, 0.5);
  }
  writeText(painter, {width / 2, numbers + outward * figureLine}, ruler.title, Lettering::usual, 0.5);
}

}  // namespace

FigureItem scaleBarItem(const Grid& grid, const Camera& camera, double mostWidth) {
  const Vec3 unit = grid.unitLengthAt(grid.indexToWorld.inverse()(camera.centre));
  const double lengthPerUnit = length(Affine::scaling(unit).direction(camera.right));
  const double barLength = roundLength(lengthPerUnit * mostWidth), width = barLength / lengthPerUnit;
  const QString text = scaleBarText(grid, barLength);
  const double textAt = std::max(width, textWidth("0", Lettering::small) + textWidth(text, Lettering::small) / 2 + 4);
  const int parts = text.startsWith('2') ? 4 : 5;
  const auto paint = [=](QPainter& painter) {
    constexpr double top = figureLine + 5, height = 5;
    for (int part = 0; part < parts; ++part) {
      painter.setBrush(part % 2 == 0 ? painter.pen().brush() : QBrush());
      painter.drawRect(QRectF(3 + part * width / parts, top, width / parts, height));
    }
    writeText(painter, {3, top + height + figureLine - 1}, "0", Lettering::small, 0.5);
    writeText(painter, {3 + textAt, top + height + figureLine - 1}, text, Lettering::small, 0.5);
  };
  return {{3 + textAt + textWidth(text, Lettering::small) / 2, 2 * figureLine + 11}, paint};
}

FigureItem northArrowItem(double degreesClockwise) {
  const auto paint = [degreesClockwise](QPainter& painter) {
    painter.translate(13, 20);
    painter.rotate(degreesClockwise);
    writeText(painter, {0, -9}, "N", Lettering::usual, 0.5, true);
    painter.drawPolygon(QPolygonF({{0, -6}, {6, 17}, {0, 12}}));
    painter.setBrush(painter.pen().brush());
    painter.drawPolygon(QPolygonF({{0, -6}, {-6, 17}, {0, 12}}));
  };
  return {{26, 39}, paint};
}

double roomForTicks(const Grid& grid) { return tickLength + (isInDegrees(grid) ? 1 : 2) * figureLine; }

void paintTicks(QPainter& painter, const Grid& grid, const Camera& camera) {
  const Vec3 corner = camera.toWorld({0, camera.height});
  const Vec3 right = camera.toWorld({camera.width, camera.height}), top = camera.toWorld({0, 0});
  const int across = axisOf(camera.right), up = axisOf(camera.down);
  const double span = std::min(length(right - corner), length(top - corner));
  painter.save();
  painter.translate(0, camera.height);
  paintRuler(painter, rulerFor(grid, across, span), corner[across], right[across], camera.width, 1);
  painter.rotate(-90);
  paintRuler(painter, rulerFor(grid, up, span), corner[up], top[up], camera.height, -1);
  painter.restore();
}

void paintSidesOfBody(QPainter& painter, const Camera& camera) {
  const auto write = [&](QPointF centre, Vec3 direction) {
    painter.fillRect(QRectF(-5.5, -5.5, 11, 11).translated(centre), QColor(0, 0, 0, 150));
    writeText(painter, centre + QPointF(0, 3.6), anatomicalLetter(direction), Lettering::small, 0.5);
  };
  constexpr double inset = 7;
  painter.save();
  painter.setPen(Qt::white);
  write({inset, camera.height / 2}, camera.right * -1);
  write({camera.width - inset, camera.height / 2}, camera.right);
  write({camera.width / 2, inset}, camera.down * -1);
  write({camera.width / 2, camera.height - inset}, camera.down);
  painter.restore();
}

}  // namespace diptych
