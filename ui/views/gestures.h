#pragma once

#include <QPointF>
#include <functional>
#include <string>

namespace diptych {

class Document;
struct Camera;
struct SliceScene;

/// Follows the mouse from a press until its release.
using Drag = std::function<void(QPointF)>;

/// Makes a pane look through a camera.
void frameWith(Document& document, const std::string& pane, const Camera& camera);

Drag dragPan(Document& document, const std::string& pane, const SliceScene& scene, QPointF start);
Drag dragWipe(Document& document, double width);
/// Sideways widens or narrows the range of the side under the mouse; up and down move it.
Drag dragContrast(Document& document, const SliceScene& scene, QPointF start);

}  // namespace diptych
