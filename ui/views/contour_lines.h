#pragma once

class QPainter;
class QPen;

namespace diptych {

struct SliceScene;

/// Each side's lines with the heights of the major ones, and a caption with their interval.
void paintContours(QPainter& painter, const SliceScene& scene);

QPen printedContourPen(bool isMajor);

}  // namespace diptych
