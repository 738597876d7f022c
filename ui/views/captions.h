#pragma once

#include <QRectF>
#include <QString>
#include <vector>

#include "core/view/frame.h"

class QColor;
class QImage;
class QPainter;

// What slice views and 3D views both draw over their pictures.
namespace diptych {

struct Half;

/// The room between a caption and the edge of its view.
constexpr double captionMargin = 10;

/// A backing on which text can be read over any picture.
void paintPlate(QPainter& painter, const QRectF& area);
/// Text on a plate, in a corner or at an edge of `within`.
void paintChip(QPainter& painter, const QRectF& within, Qt::Alignment where, const QString& text);

/// A chip that says what is going on, at the foot of a view but above its rulers and letters. Line 1 is above line 0.
void paintStatus(QPainter& painter, const QRectF& view, const QString& text, int line = 0);
/// Coloured text on a dark backing, for names that lie on the picture itself.
void paintTag(QPainter& painter, QPointF baseline, const QString& text, const QColor& color);

/// Names each side, with its colour bar.
void paintLegends(QPainter& painter, const std::vector<Half>& halves, const BySide<Legend>& legends, bool ofDifference);

void paintWipe(QPainter& painter, double x, double height, bool withHandle = true);
bool isOnWipe(QPointF point, double x, double height);

/// A colour map as a picture one pixel high.
QImage colourStrip(const std::string& colourMap);

}  // namespace diptych
