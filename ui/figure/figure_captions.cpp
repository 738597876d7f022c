#include "ui/figure/figure_captions.h"

#include <algorithm>

#include "ui/figure/figure_legends.h"
#include "ui/figure/figure_scales.h"
#include "ui/style/extents.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

constexpr double apart = 22;

FigureItem paragraphItem(const QString& text, Lettering lettering, bool bold, double width) {
  QStringList lines{""};
  for (const QString& word : text.simplified().split(' ')) {
    if (!lines.back().isEmpty() && textWidth(lines.back() + " " + word, lettering, bold) > width) lines << "";
    lines.back() += (lines.back().isEmpty() ? "" : " ") + word;
  }
  const double size = static_cast<int>(lettering), step = 1.25 * size;
  const auto paint = [=](QPainter& painter) {
    for (int i = 0; i < lines.size(); ++i) writeText(painter, {0, i * step + 0.9 * size}, lines[i], lettering, 0, bold);
  };
  return {{width, lines.size() * step}, paint};
}

/// From left to right, in as many lines as they need.
FigureItem flowed(const std::vector<FigureItem>& items, double width, double between, bool lastGoesRight = false) {
  std::vector<QPointF> corners;
  QPointF at;
  QSizeF size(0, 0);
  for (const FigureItem& item : items) {
    if (at.x() > 0 && at.x() + item.size.width() > width + 0.5) at = {0, size.height() + 4};
    if (lastGoesRight && &item == &items.back()) at.setX(std::max(width - item.size.width(), 0.0));
    corners.push_back(at);
    size = size.expandedTo({at.x() + item.size.width(), at.y() + item.size.height()});
    at.rx() += item.size.width() + between;
  }
  const auto paint = [items, corners](QPainter& painter) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      painter.save();
      painter.translate(corners[i]);
      items[i].paint(painter);
      painter.restore();
    }
  };
  return {size, paint};
}

std::vector<detail::ColourKey> keysBelow(const Figure& figure, Side side) {
  std::vector<detail::ColourKey> keys = figure.keys[side];
  const auto isAfters = [&](const detail::ColourKey& key) { return std::ranges::count(figure.keys.after, key) > 0; };
  if (side == Side::before) std::erase_if(keys, isAfters);
  if (figure.isCompared() && figure.request.compare != Compare::difference && side == Side::after) {
    const std::vector<detail::ColourKey> before = keysBelow(figure, Side::before);
    keys.insert(keys.begin(), before.begin(), before.end());
  }
  return keys;
}

}  // namespace

FigureItem titleItem(const Figure& figure, double width) {
  return paragraphItem(toQt(figure.options.title), Lettering::title, true, width);
}

FigureItem captionItem(const Figure& figure, const FigurePanel& panel, std::optional<std::size_t> number) {
  const BySide<std::string>& layers = figure.request.layers;
  const FigureView& view = figure.views[panel.view];
  const QString before = sideTitle(layers, Side::before), after = sideTitle(layers, Side::after);
  QStringList words;
  if (figure.options.sides == FigureSides::both) words << sideTitle(layers, panel.side);
  if (figure.isCompared() && number.value_or(0) == 0) {
    words << (figure.request.compare == Compare::difference ? after + " − " + sideName(layers, Side::before)
              : figure.request.compare == Compare::wipe
                  ? before + " | " + after
                  : before + " and " + sideName(layers, Side::after) + " in turn");
  }
  if (figure.options.views.size() > 1 && view.name != "input") {
    const QString name = view.isSolid() ? "3D" : isVolume(view.grid) ? toQt(view.name) : "";
    words << (words.isEmpty() ? sentence(name.toStdString()) : name);
  }
  words.removeAll("");
  const QString letter = number ? QString(QChar(u'a' + static_cast<int>(*number))) : "";
  const double indent = number ? 12 : 0;
  const QString text = QFontMetricsF(figureFont(Lettering::usual))
                           .elidedText(words.join(", "), Qt::ElideRight, panel.area.width() - indent);
  const auto paint = [=](QPainter& painter) {
    writeText(painter, {0, 11}, letter, Lettering::usual, 0, true);
    writeText(painter, {indent, 11}, text, Lettering::usual);
  };
  return {{panel.area.width(), figureLine}, paint};
}

FigureItem footerItem(const Figure& figure, Side side, const FigurePanel* slice, double width) {
  const FigureParts& parts = *figure.options.parts;
  const bool leavesScale = side == Side::before && figure.comparable && figure.options.sides == FigureSides::both;
  const Grid* grid = slice != nullptr && !leavesScale ? &figure.views[slice->view].grid : nullptr;
  std::vector<FigureItem> scales, items;
  if (grid != nullptr && parts.scaleBar && grid->space != Space::sinogram)
    scales.push_back(scaleBarItem(*grid, slice->camera, std::min({150.0, 0.3 * width, slice->area.width()})));
  if (grid != nullptr && parts.northArrow && grid->space == Space::ground)
    scales.push_back(northArrowItem(figure.northDegrees[side]));
  const FigureItem scale = flowed(scales, width, 8);

  // A long list takes the whole width, and the scale then goes below it.
  constexpr std::size_t shortList = 9;
  constexpr double leastRoom = 110;
  const double beside = scales.empty() ? width : width - scale.size.width() - apart;
  for (const detail::ColourKey& key : keysBelow(figure, side))
    items.push_back(keyItem(key, key.swatches.size() > shortList || beside < leastRoom ? width : beside));
  if (figure.frame && parts.legend && slice != nullptr) {
    if (const auto& contours = figure.frame->legends[side].description.contours)
      items.push_back(contoursItem(*contours));
  }
  if (!scales.empty()) items.push_back(scale);
  FigureItem footer = flowed(items, width, apart, !scales.empty());
  if (grid == nullptr || !parts.ticks || crsText(grid->crs).isEmpty()) return footer;
  return flowed({footer, paragraphItem(crsText(grid->crs), Lettering::small, false, width)}, width, apart);
}

}  // namespace diptych
