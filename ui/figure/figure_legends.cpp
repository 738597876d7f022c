#include "ui/figure/figure_legends.h"

#include <algorithm>
#include <cmath>

#include "core/view/ticks.h"
#include "ui/style/short_number.h"
#include "ui/views/contour_lines.h"

namespace diptych {
namespace {

using detail::ColourKey;

constexpr double titleBaseline = 10, swatchWidth = 16, swatchHeight = 9, gap = 5;

QColor colourOf(std::uint32_t pixel) { return QColor(pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255, pixel >> 24); }

QString titleOf(const ColourKey& key) {
  const QString text = quantityText({.quantity = key.quantity, .unit = key.unit});
  // The case of a unit, or of a name such as sO2, is a part of it.
  return toQt(key.quantity).isLower() && !key.quantity.empty() ? sentence(text.toStdString()) : text;
}

/// From 0 to 1 along the bar.
double shareOf(const ColourKey& key, double value) {
  const double low = key.ramp.front().value, high = key.ramp.back().value;
  if (!(high > low)) return 0.5;
  return key.logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

QImage stripOf(const ColourKey& key) {
  QImage strip(512, 1, QImage::Format_ARGB32);
  std::size_t next = 0;
  for (int x = 0; x < strip.width(); ++x) {
    const double share = (x + 0.5) / strip.width();
    while (next + 1 < key.ramp.size() && shareOf(key, key.ramp[next].value) < share) ++next;
    const ColourKey::Stop &low = key.ramp[next > 0 ? next - 1 : 0], &high = key.ramp[next];
    const double from = shareOf(key, low.value), to = shareOf(key, high.value);
    strip.setPixelColor(x, 0, colourOf(blend(low.colour, high.colour, to > from ? (share - from) / (to - from) : 0)));
  }
  return strip;
}

std::vector<double> ticksOf(const ColourKey& key, int intervals) {
  const Interval range{key.ramp.front().value, key.ramp.back().value};
  std::vector<double> ticks = ticksIn(range, intervals);
  if (key.logarithmic) {
    const int first = std::ceil(std::log10(range.low)), last = std::floor(std::log10(range.high));
    ticks.clear();
    for (int power = first; power <= last; power += (last - first) / intervals + 1)
      ticks.push_back(std::pow(10, power));
  }
  return ticks.size() >= 2 ? ticks : std::vector{range.low, range.high};
}

FigureItem barItem(const ColourKey& key, double mostWidth) {
  constexpr double barHeight = 9, tickLength = 3;
  const double width = std::min(mostWidth, 220.0);
  const QRectF bar(0, figureLine + 1, width, barHeight);
  const auto textOf = [](double value) { return shortNumberText(value, 6); };
  std::vector<double> ticks;
  for (int intervals = 8; intervals >= 1; --intervals) {
    ticks = ticksOf(key, intervals);
    double widest = 0;
    for (const double tick : ticks) widest = std::max(widest, textWidth(textOf(tick), Lettering::small));
    if ((shareOf(key, ticks[1]) - shareOf(key, ticks[0])) * width > 1.5 * widest + gap) break;
  }
  const auto paint = [=](QPainter& painter) {
    writeText(painter, {0, titleBaseline}, titleOf(key), Lettering::usual);
    painter.drawImage(bar, stripOf(key));
    painter.drawRect(bar);
    for (const double tick : ticks) {
      const QPointF foot(shareOf(key, tick) * width, bar.bottom());
      painter.drawLine(foot, foot + QPointF(0, tickLength));
      const double half = std::min(textWidth(textOf(tick), Lettering::small), width) / 2;
      writeText(painter, {std::clamp(foot.x(), half, width - half), foot.y() + figureLine - 1}, textOf(tick),
                Lettering::small, 0.5);
    }
  };
  return {{std::max(width, textWidth(titleOf(key), Lettering::usual)), bar.bottom() + figureLine + 1}, paint};
}

FigureItem swatchesItem(const ColourKey& key, double mostWidth) {
  constexpr double apart = 14;
  QStringList names;
  double widest = 0;
  for (const ColourKey::Swatch& swatch : key.swatches) {
    names << QFontMetricsF(figureFont(Lettering::small))
                 .elidedText(toQt(swatch.name), Qt::ElideRight, mostWidth - swatchWidth - gap);
    widest = std::max(widest, textWidth(names.back(), Lettering::small));
  }
  const double column = swatchWidth + gap + widest + apart, top = titleOf(key).isEmpty() ? 0 : figureLine + 1;
  const int count = static_cast<int>(names.size()), fitting = std::max<int>((mostWidth + apart) / column, 1);
  const int rows = (count + fitting - 1) / fitting, columns = (count + rows - 1) / rows;
  const auto paint = [=](QPainter& painter) {
    writeText(painter, {0, titleBaseline}, titleOf(key), Lettering::usual);
    for (int i = 0; i < count; ++i) {
      const auto [across, down] = std::div(i, rows);
      const QRectF swatch(across * column, top + down * figureLine, swatchWidth, swatchHeight);
      painter.setBrush(colourOf(key.swatches[i].colour));
      painter.drawRect(swatch);
      writeText(painter, swatch.bottomRight() + QPointF(gap, -1), names[i], Lettering::small);
    }
  };
  return {{std::max(columns * column - apart, textWidth(titleOf(key), Lettering::usual)), top + rows * figureLine},
          paint};
}

}  // namespace

FigureItem keyItem(const ColourKey& key, double mostWidth) {
  return key.ramp.empty() ? swatchesItem(key, mostWidth) : barItem(key, mostWidth);
}

FigureItem contoursItem(const detail::Contours& contours) {
  const auto every = [&](int lines) {
    return "every " + withUnit(numberText(contours.levels.interval * lines, 7), contours.unit);
  };
  QStringList names{every(1)};
  if (contours.levels.major > 1) names << every(contours.levels.major);
  const auto paint = [names, allMajor = contours.levels.major == 1](QPainter& painter) {
    writeText(painter, {0, titleBaseline}, "Contours", Lettering::usual);
    const QPen ink = painter.pen();
    for (int i = 0; i < names.size(); ++i) {
      const double y = (i + 1) * figureLine + 5.5;
      painter.setPen(printedContourPen(i > 0 || allMajor));
      painter.drawLine(QPointF(0, y), QPointF(swatchWidth, y));
      painter.setPen(ink);
      writeText(painter, {swatchWidth + gap, y + 3.5}, names[i], Lettering::small);
    }
  };
  return {{swatchWidth + gap + textWidth(names.back(), Lettering::small), (names.size() + 1) * figureLine}, paint};
}

}  // namespace diptych
