#pragma once

#include <QPointF>
#include <functional>
#include <string>

class QKeyEvent;
class QWheelEvent;

namespace diptych {

class Document;
struct Camera;
struct SliceScene;

/// Follows the mouse from a press until its release.
using Drag = std::function<void(QPointF)>;

double zoomFactorOf(const QWheelEvent& event);
/// The way that an arrow key points, one pixel long; null for any other key.
QPointF arrowOf(const QKeyEvent& event);
/// The drag that it stands for.
QPointF arrowStepOf(const QKeyEvent& event);

/// Makes a pane look through a camera.
void frameWith(Document& document, const std::string& pane, const Camera& camera);

Drag dragPan(Document& document, const std::string& pane, const SliceScene& scene, QPointF start);
Drag dragCrosshair(Document& document, const SliceScene& scene, QPointF start);
Drag dragWipe(Document& document, double width);
/// Sideways widens or narrows the range of the side under the mouse; up and down move it.
Drag dragContrast(Document& document, const SliceScene& scene, QPointF start);

}  // namespace diptych
