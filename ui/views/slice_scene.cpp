#include "ui/views/slice_scene.h"

#include <QLineF>
#include <cmath>

#include "core/data/thin_lines.h"

namespace diptych {
namespace {

/// Beyond this magnification people want to see the cells themselves.
constexpr double mostSmoothedPixelsPerCell = 10;

}  // namespace

QPointF SliceScene::toView(const Half& half, Vec3 world) const {
  const Point point = camera.toScreen(world);
  return {half.left + point.x, point.y};
}

Vec3 SliceScene::toWorld(const Half& half, QPointF point) const {
  return camera.toWorld({point.x() - half.left, point.y()});
}

const Half& SliceScene::halfAt(QPointF point) const {
  return point.x() >= halves.back().area.left() ? halves.back() : halves.front();
}

const Panel* SliceScene::panel(Side side) const {
  return frame && slice < frame->slices.size() ? &frame->slices[slice][side] : nullptr;
}

std::vector<Quad> SliceScene::quads() const {
  std::vector<Quad> quads;
  for (const Half& half : halves) {
    const auto place = [&](const std::shared_ptr<const Picture>& picture, double opacity, bool mayBlend) {
      if (!picture || picture->width == 0) return;
      // Doubles up to here, and only pixels from here on: map coordinates have more digits than a GPU's floats.
      const QPointF corner = toView(half, picture->corner);
      const QPointF row = toView(half, picture->corner + picture->row) - corner;
      const QPointF column = toView(half, picture->corner + picture->column) - corner;
      const double pixelsPerCell = std::min(QLineF({}, row).length() / picture->width,  //
                                            QLineF({}, column).length() / picture->height);
      quads.push_back({picture, QTransform(row.x(), row.y(), column.x(), column.y(), corner.x(), corner.y()), half.area,
                       opacity, smooth && mayBlend && pixelsPerCell < mostSmoothedPixelsPerCell});
    };
    const Panel* shown = panel(half.side);
    if (shown == nullptr) continue;
    const Legend& legend = frame->legends[half.side];
    const bool isLabels = legend.colouring.method == Colouring::Method::labels;
    const bool isOverImage = isLabels && shown->labels && frame->legends.before.description.kind != Kind::labels;
    place(shown->picture, 1, !isLabels || isOverImage);
    const double tint = isOverImage ? detail::opacityOverImage(legend.description, labelOpacity) : labelOpacity;
    const bool isOutlined = frame->request.labelLook.style != LabelLook::Style::fills;
    place(shown->labels, isOutlined ? detail::opacityOfLines(labelOpacity) : tint, false);
  }
  return quads;
}

std::vector<Half> arrangeHalves(QSizeF size, BySide<bool> sides, Compare compare, double wipe) {
  const QRectF all({}, size);
  if (!sides.after) return {{Side::before, all}};
  if (!sides.before || compare == Compare::difference || compare == Compare::result) return {{Side::after, all}};
  if (compare == Compare::checkerboard) return {{Side::before, all}, {Side::after, all}};
  const double split = std::round(size.width() * (compare == Compare::wipe ? wipe : 0.5));
  return {{Side::before, {0, 0, split, size.height()}},
          {Side::after, {split, 0, size.width() - split, size.height()}, compare == Compare::wipe ? 0 : split}};
}

}  // namespace diptych
