#include "ui/views/quad_canvas.h"

#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper2D.h>
#include <vtkProperty2D.h>
#include <vtkRenderer.h>
#include <vtkTexture.h>
#include <vtkTexturedActor2D.h>

#include <QSurfaceFormat>
#include <algorithm>
#include <deque>

#include "ui/views/slice_scene.h"
#include "ui/views/vtk_data.h"
#include "ui/views/vtk_widget.h"

namespace diptych {
namespace {

/// The part of a convex polygon on which `depth` is not negative.
template <class Depth>
QPolygonF cut(const QPolygonF& polygon, Depth depth) {
  QPolygonF kept;
  for (qsizetype i = 0; i < polygon.size(); ++i) {
    const QPointF from = polygon[i], to = polygon[(i + 1) % polygon.size()];
    if (depth(from) >= 0) kept << from;
    if ((depth(from) >= 0) != (depth(to) >= 0)) kept << from + (to - from) * (depth(from) / (depth(from) - depth(to)));
  }
  return kept;
}

QPolygonF visibleOutline(const Quad& quad) {
  QPolygonF outline = quad.toView.map(QPolygonF({{0, 0}, {1, 0}, {1, 1}, {0, 1}}));
  outline = cut(outline, [&](QPointF p) { return p.x() - quad.clip.left(); });
  outline = cut(outline, [&](QPointF p) { return quad.clip.right() - p.x(); });
  outline = cut(outline, [&](QPointF p) { return p.y() - quad.clip.top(); });
  return cut(outline, [&](QPointF p) { return quad.clip.bottom() - p.y(); });
}

vtkSmartPointer<vtkPolyData> polygonOf(const Quad& quad, const QWidget& view) {
  const QPolygonF outline = visibleOutline(quad);
  const QTransform toPicture = quad.toView.inverted();
  vtkNew<vtkPoints> points;
  vtkNew<vtkFloatArray> textureCoordinates;
  textureCoordinates->SetNumberOfComponents(2);
  vtkNew<vtkCellArray> cells;
  if (outline.size() >= 3) cells->InsertNextCell(static_cast<int>(outline.size()));
  for (const QPointF point : outline) {
    const double scale = view.devicePixelRatio();
    const vtkIdType id = points->InsertNextPoint(point.x() * scale, (view.height() - point.y()) * scale, 0);
    textureCoordinates->InsertNextTuple2(toPicture.map(point).x(), toPicture.map(point).y());
    if (outline.size() >= 3) cells->InsertCellPoint(id);
  }
  auto polygon = vtkSmartPointer<vtkPolyData>::New();
  polygon->SetPoints(points);
  polygon->SetPolys(cells);
  polygon->GetPointData()->SetTCoords(textureCoordinates);
  return polygon;
}

struct QuadActor {
  std::shared_ptr<const Picture> picture;  ///< Owns the pixels that the texture reads.
  vtkNew<vtkTexture> texture;
  vtkNew<vtkPolyDataMapper2D> mapper;
  vtkNew<vtkTexturedActor2D> actor;
};

}  // namespace

void prepareOpenGl() { QSurfaceFormat::setDefaultFormat(QVTKOpenGLNativeWidget::defaultFormat()); }

struct QuadCanvas::State {
  std::tuple<std::vector<Quad>, QColor, QSizeF> shown;
  std::deque<QuadActor> actors;
  vtkNew<vtkRenderer> renderer;
  std::unique_ptr<VtkWidget> widget;
};

QuadCanvas::QuadCanvas(QWidget* parent) : state_(std::make_unique<State>()) {
  state_->widget = std::make_unique<VtkWidget>(parent);
  state_->widget->renderWindow()->AddRenderer(state_->renderer);
}

QuadCanvas::~QuadCanvas() = default;

QWidget* QuadCanvas::widget() const { return state_->widget.get(); }

void QuadCanvas::show(const std::vector<Quad>& quads, const QColor& background) {
  const std::tuple wanted(quads, background, QSizeF(widget()->size()) * widget()->devicePixelRatio());
  if (std::exchange(state_->shown, wanted) == wanted) return;
  while (state_->actors.size() < quads.size()) {
    QuadActor& added = state_->actors.emplace_back();
    added.texture->SetColorModeToDirectScalars();
    added.texture->SetWrap(vtkTexture::ClampToEdge);
    added.actor->SetTexture(added.texture);
    added.actor->SetMapper(added.mapper);
    state_->renderer->AddViewProp(added.actor);
  }
  for (std::size_t i = 0; i < state_->actors.size(); ++i) {
    QuadActor& shown = state_->actors[i];
    shown.actor->SetVisibility(i < quads.size());
    if (i >= quads.size()) continue;
    if (shown.picture != quads[i].picture) {
      const Picture& picture = *quads[i].picture;
      shown.texture->SetInputData(imageOver(picture.pixels.get(), {picture.width, picture.height, 1}));
      shown.picture = quads[i].picture;
    }
    shown.texture->SetInterpolate(quads[i].smooth);
    shown.mapper->SetInputData(polygonOf(quads[i], *state_->widget));
    shown.actor->GetProperty()->SetOpacity(quads[i].opacity);
  }
  state_->renderer->SetBackground(background.redF(), background.greenF(), background.blueF());
  state_->widget->renderSoon();
}

}  // namespace diptych
