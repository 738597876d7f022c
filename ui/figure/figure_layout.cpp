#include "ui/figure/figure_layout.h"

#include <algorithm>
#include <cmath>

#include "kernels/runtime/error.h"
#include "ui/figure/figure_captions.h"
#include "ui/figure/figure_scales.h"

namespace diptych {
namespace {

constexpr double margin = 6, gap = 10;
constexpr double unitsPerMillimetre = figureUnitsPerInch / detail::millimetresPerInch;

using Row = std::vector<FigurePanel>;

/// Before precedes after. Two pictures stand side by side, unless they are wide; with more, each side has its rows.
std::vector<Row> rowsOf(const Figure& figure) {
  BySide<Row> panels;
  for (std::size_t view = 0; view < figure.views.size(); ++view) {
    for (const Side side : bothSides) {
      if (figure.views[view].sides[side] && (side == Side::after || !figure.isCompared()))
        panels[side].push_back({view, side});
    }
  }
  const auto& [before, after] = panels;
  const Camera& camera = figure.views.back().camera;
  if (before.size() == 1 && after.size() == 1 && camera.width < 2.5 * camera.height) return {{before[0], after[0]}};
  if (!before.empty() && !after.empty()) return {before, after};
  const Row& only = before.empty() ? after : before;
  if (only.size() == 4) return {{only[0], only[1]}, {only[2], only[3]}};
  return {only};
}

class Arranger {
 public:
  Arranger(const Figure& figure, double width) : figure_(figure), rows_(rowsOf(figure)), width_(width) {}

  /// The most units to a pixel of the views' cameras at which every row fits.
  double widestScale() const {
    double scale = INFINITY;
    for (const Row& row : rows_)
      scale = std::min(scale, (width_ - 2 * margin - widthOf(row, 0)) / (widthOf(row, 1) - widthOf(row, 0)));
    return scale;
  }

  double heightOfPictures(double scale) const {
    double height = 0;
    for (const Row& row : rows_) height += tallestIn(row) * scale;
    return height;
  }

  FigureLayout arrange(double scale, double top) const {
    FigureLayout layout;
    double widest = 0;
    for (const Row& row : rows_) widest = std::max(widest, widthOf(row, scale));
    const double left = (width_ - widest) / 2;
    // Text keeps to the pictures' edges, unless that would squeeze it.
    const bool isNarrow = widest < 0.6 * width_;
    const Interval span =
        isNarrow ? Interval{margin, width_ - margin} : Interval{left + ticksOf(rows_.front().front()), width_ - left};
    double y = top + margin;
    if (!figure_.options.title.empty()) {
      const FigureItem title = titleItem(figure_, span.high - span.low);
      layout.items.emplace_back(QPointF(span.low, y), title);
      y += title.size.height() + gap / 2;
    }
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const Row row = place(rows_[i], scale, left, y, layout);
      if (i + 1 == rows_.size() || rows_[i + 1].front().side != row.front().side) y += addFooters(row, span, y, layout);
      y += gap;
    }
    layout.size = {width_, y - gap + margin - top};
    return layout;
  }

 private:
  const FigureView& viewOf(const FigurePanel& panel) const { return figure_.views[panel.view]; }
  double ticksOf(const FigurePanel& panel) const {
    return hasTicks(figure_, viewOf(panel)) ? roomForTicks(viewOf(panel).grid) : 0;
  }
  double widthOf(const Row& row, double scale) const {
    double width = -gap;
    for (const FigurePanel& panel : row) width += gap + ticksOf(panel) + viewOf(panel).camera.width * scale;
    return width;
  }
  double tallestIn(const Row& row) const {
    double tallest = 0;
    for (const FigurePanel& panel : row) tallest = std::max(tallest, viewOf(panel).camera.height);
    return tallest;
  }

  /// Moves `y` to below the row.
  Row place(Row row, double scale, double x, double& y, FigureLayout& layout) const {
    const double pixel = figureUnitsPerInch / figure_.options.dpi;
    const auto snapped = [pixel](double length) { return std::max(std::round(length / pixel), 1.0) * pixel; };
    const bool isOneOfSeveral = rows_.size() > 1 || row.size() > 1;
    const double top = y + (isOneOfSeveral || figure_.isCompared() ? figureLine + 2 : 0);
    for (FigurePanel& panel : row) {
      const Camera& camera = viewOf(panel).camera;
      x += ticksOf(panel);
      panel.area = {snapped(x), snapped(top), snapped(camera.width * scale), snapped(camera.height * scale)};
      panel.camera = {camera.centre, camera.right * (camera.width / panel.area.width()),
                      camera.down * (camera.height / panel.area.height()), panel.area.width(), panel.area.height()};
      const auto number = isOneOfSeveral ? std::optional(layout.panels.size()) : std::nullopt;
      if (number || figure_.isCompared())
        layout.items.emplace_back(QPointF(x, top - figureLine - 2), captionItem(figure_, panel, number));
      layout.panels.push_back(panel);
      x += camera.width * scale + gap;
      y = std::max(y, panel.area.bottom() + ticksOf(panel));
    }
    return row;
  }

  /// Returns their height.
  double addFooters(const Row& row, Interval span, double y, FigureLayout& layout) const {
    const auto footerOf = [&](Side side, Interval room) {
      const auto slice = std::ranges::find_if(
          layout.panels, [&](const FigurePanel& panel) { return panel.side == side && !viewOf(panel).isSolid(); });
      return footerItem(figure_, side, slice == layout.panels.end() ? nullptr : &*slice, room.high - room.low);
    };
    double height = 0;
    const auto add = [&](Side side, Interval room) {
      const FigureItem footer = footerOf(side, room);
      if (footer.size.height() == 0) return false;
      layout.items.emplace_back(QPointF(room.low, y + gap), footer);
      height = std::max(height, gap + footer.size.height());
      return true;
    };
    if (row.front().side != row.back().side && add(Side::before, {span.low, row.front().area.right()}))
      span.low = row.back().area.left();
    add(row.back().side, span);
    return height;
  }

  const Figure& figure_;
  std::vector<Row> rows_;
  double width_;
};

}  // namespace

bool hasTicks(const Figure& figure, const FigureView& view) { return figure.options.parts->ticks && !view.isSolid(); }

FigureLayout layOut(const Figure& figure) {
  constexpr double leastPictureHeight = 12;
  const FigureOptions& options = figure.options;
  const double mostHeight = options.mostHeightMillimetres() * unitsPerMillimetre;
  const Arranger arranger(figure, options.widthMillimetres * unitsPerMillimetre);
  double scale = arranger.widestScale();
  // Narrower pictures may break their legends into more lines, so it can take a few rounds.
  while (scale > 0) {
    FigureLayout layout = arranger.arrange(scale, 0);
    const double excess = layout.size.height() - mostHeight, pictures = arranger.heightOfPictures(scale);
    if (excess <= 0) {
      if (!options.heightMillimetres) return layout;
      layout = arranger.arrange(scale, -excess / 2);
      layout.size.setHeight(mostHeight);
      return layout;
    }
    if (pictures - excess < leastPictureHeight) break;
    scale *= (pictures - excess - 0.5) / pictures;
  }
  throw usageError("the text leaves no room for the pictures; make the figure larger, or leave something out.");
}

}  // namespace diptych
