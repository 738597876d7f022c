#include "ui/views/pins.h"

#include <QPainter>
#include <QPainterPath>
#include <ranges>

#include "core/workspace/places.h"
#include "ui/model/document.h"

namespace diptych {
namespace {

using detail::Place;

constexpr double headRadius = 7;
constexpr QPointF toHead(0, -16);

std::vector<Place> placesIn(const Document& document) {
  const std::size_t last = document.view().lastStep.value_or(document.recipe().steps.size());
  return detail::placesOf(document.recipe(), document.outline(), last, document.shown(Side::after).grid);
}

void moveTo(Document& document, const Place& place, const std::optional<Vec3>& world) {
  if (!world || place.step >= document.recipe().steps.size()) return;
  document.edit([&](Edits& edits) { movePlace(edits.recipe, document.outline(), place, *world); });
}

}  // namespace

// These lie on the picture, so they do not follow the theme.
void Pins::paint(QPainter& painter) const {
  QPainterPath pin({0, 0});
  pin.arcTo(QRectF(-headRadius, -headRadius, 2 * headRadius, 2 * headRadius).translated(toHead), -26, 232);
  pin.closeSubpath();
  for (const Place& place : placesIn(document_)) {
    const std::optional<QPointF> tip = place.world ? projection_.toView(*place.world) : std::nullopt;
    if (!tip) continue;
    painter.setPen(QPen(Qt::white, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(QColor(0xe5, 0x39, 0x35));
    painter.drawPath(pin.translated(*tip));
    painter.setBrush(Qt::white);
    painter.drawEllipse(*tip + toHead, 1.8, 1.8);
  }
}

Drag Pins::drag(QPointF start) const {
  const std::vector<Place> places = placesIn(document_);
  for (const Place& place : places | std::views::reverse) {
    const std::optional<QPointF> tip = place.world ? projection_.toView(*place.world) : std::nullopt;
    if (!tip || QLineF(start, *tip + toHead * 0.65).length() > 2 * headRadius) continue;
    return [&document = document_, place, start, toTip = *tip - start, toWorld = projection_.toWorld](QPointF point) {
      if (point != start) moveTo(document, place, toWorld(point + toTip));
    };
  }
  return {};
}

void Pins::click(QPointF pressed, QPointF released) const {
  constexpr double trembling = 3;
  const std::vector<Place> places = placesIn(document_);
  if (places.empty() || (released - pressed).manhattanLength() > trembling || drag(pressed)) return;
  moveTo(document_, places.back(), projection_.toWorld(released));
}

}  // namespace diptych
