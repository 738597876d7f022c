#include "ui/views/slice_view.h"

#include <QMouseEvent>
#include <algorithm>
#include <cmath>

#include "ui/model/workbench.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/annotations.h"
#include "ui/views/captions.h"
#include "ui/views/glass.h"

namespace diptych {
namespace {

constexpr double wheelNotch = 120;

}  // namespace

SliceView::SliceView(Workbench& workbench, Slot slot)
    : workbench_(workbench),
      slot_(slot),
      canvas_(this),
      glass_(new Glass(this, [this](QPainter& painter) { paintGlass(painter); })) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(120, 120);
  setContextMenuPolicy(Qt::PreventContextMenu);
  connect(&workbench.document, &Document::inputsChanged, this, [this] { drag_ = {}; });
}

void SliceView::refresh() {
  const Document& document = workbench_.document;
  pane_ = paneFor(document, slot_);
  setObjectName(pane_ ? toQt(pane_->name) : "");
  if (!pane_) {
    scene_ = {};
    return;
  }
  setAccessibleName(pane_->ofVolume ? titleOf(pane_->name) + " slice" : "Picture");

  const ViewSettings& view = document.view();
  std::vector<Half> halves = arrangeHalves(size(), pane_->sides, view.compare, view.wipe);
  const bool wipes = halves.size() == 2 && view.compare == Compare::wipe;
  const bool peeks = workbench_.pointer.isPeeking() && pane_->sides.before;
  if (peeks && halves.back().left == 0) halves = {{Side::before, rect()}};
  if (peeks) halves.back().side = Side::before;
  scene_ = {.size = size(),
            .camera = currentCamera(width() - halves.back().left),
            .grid = subjectOf(document, *pane_).grid,
            .halves = halves,
            .wipeX = wipes && !peeks ? std::optional(halves.back().area.left()) : std::nullopt,
            .frame = workbench_.previewer.frame(),
            .slice = static_cast<std::size_t>(slot_),
            .labelOpacity = view.labelOpacity,
            .hasLegends = slot_ == Slot::main || slot_ == Slot::input || view.soloPane == pane_->name};
  canvas_.show(scene_.quads(), themed(colour::canvas));
  glass_->refresh();
}

Camera SliceView::currentCamera(double width) {
  const Document& document = workbench_.document;
  const Description& subject = subjectOf(document, *pane_);
  // A view that refitted itself during a drag would hide what the drag does.
  if (!document.isDragging() || fitted_.width != width || fitted_.height != height()) {
    constexpr double margin = 12;
    const Grid* other = pane_->sides.before && pane_->sides.after ? &document.output().grid : nullptr;
    fitted_ = fittedCamera(subject, pane_->plane, std::max(width - 2 * margin, 1.0),
                           std::max(height() - 2 * margin, 1.0), other);
    fitted_.width = width;
    fitted_.height = height();
  }

  Camera camera = fitted_;
  if (const auto framing = document.view().framings.find(pane_->name); framing != document.view().framings.end()) {
    camera = camera.zoomed(length(camera.right) / framing->second.pixelLength, {});
    camera.centre = framing->second.centre;
  }
  const Vec3 inPlane = (pane_->ofVolume ? document.view().crosshair : std::nullopt).value_or(worldCentre(subject.grid));
  camera.centre = camera.centre + camera.normal() * dot(inPlane - camera.centre, camera.normal());
  return camera;
}

SliceRequest SliceView::request() const {
  if (!pane_) return {.wanted = {false, false}};
  return {scene_.camera.refined(devicePixelRatio()), pane_->sides};
}

void SliceView::zoomBy(double factor) {
  if (pane_) zoomAbout(factor, {scene_.camera.width / 2, scene_.camera.height / 2});
}

void SliceView::zoomAbout(double factor, QPointF point) {
  // From an eighth of the fitted size to cells of 200 pixels.
  const double pixelLength = length(scene_.camera.right);
  const double least = pixelLength / (8 * length(fitted_.right));
  const double most = std::max(least, pixelLength * 200 / std::min(scene_.grid.spacing().x, scene_.grid.spacing().y));
  const Point about{point.x() - scene_.halfAt(point).left, point.y()};
  frameWith(workbench_.document, pane_->name, scene_.camera.zoomed(std::clamp(factor, least, most), about));
}

bool SliceView::isOverWipe(QPointF point) const { return scene_.wipeX && isOnWipe(point, *scene_.wipeX, height()); }

Drag SliceView::startDrag(const QMouseEvent& event) {
  Document& document = workbench_.document;
  const QPointF start = event.position();
  if (event.button() == Qt::RightButton) return dragContrast(document, scene_, start);
  if (event.button() == Qt::LeftButton && isOverWipe(start)) return dragWipe(document, width());
  return dragPan(document, pane_->name, scene_, start);
}

void SliceView::pointAt(QPointF point) {
  workbench_.pointer.setSpot(Spot{scene_.toWorld(scene_.halfAt(point), point), pane_->sides});
}

void SliceView::paintGlass(QPainter& painter) const {
  if (!pane_) return;
  paintAnnotations(painter, scene_);
  if (!scene_.hasLegends || !workbench_.previewer.failure().isEmpty()) return;
  if (!scene_.frame) paintChip(painter, rect(), Qt::AlignCenter, "Reading…");
  if (scene_.frame && !scene_.frame->final) paintChip(painter, rect(), Qt::AlignBottom, "Approximate, refining…");
}

bool SliceView::event(QEvent* event) {
  if (event->type() == QEvent::Leave) workbench_.pointer.setSpot(std::nullopt);
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::DevicePixelRatioChange)
    Q_EMIT surfaceChanged();
  return QWidget::event(event);
}

void SliceView::resizeEvent(QResizeEvent* /*event*/) {
  canvas_.widget()->setGeometry(rect());
  glass_->setGeometry(rect());
  Q_EMIT surfaceChanged();
}

void SliceView::mousePressEvent(QMouseEvent* event) {
  if (!pane_ || drag_) return;
  workbench_.document.setDragging(true);
  drag_ = startDrag(*event);
  if (drag_) drag_(event->position());
}

void SliceView::mouseMoveEvent(QMouseEvent* event) {
  if (!pane_) return;
  if (drag_) {
    drag_(event->position());
  } else {
    setCursor(isOverWipe(event->position()) ? Qt::SplitHCursor : Qt::CrossCursor);
  }
  pointAt(event->position());
}

void SliceView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  drag_ = {};
  workbench_.document.setDragging(false);
}

void SliceView::wheelEvent(QWheelEvent* event) {
  if (!pane_ || drag_) return;
  zoomAbout(std::pow(1.25, event->angleDelta().y() / wheelNotch), event->position());
}

void SliceView::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const QPointF way((key == Qt::Key_Right) - (key == Qt::Key_Left), (key == Qt::Key_Down) - (key == Qt::Key_Up));
  if (!pane_ || way.isNull()) return QWidget::keyPressEvent(event);
  constexpr double pixelsPerPress = 40;
  if (event->modifiers() & Qt::ShiftModifier && scene_.wipeX) {
    return dragWipe(workbench_.document, width())(QPointF(*scene_.wipeX, 0) + way * pixelsPerPress);
  }
  dragPan(workbench_.document, pane_->name, scene_, way * pixelsPerPress)({});
}

}  // namespace diptych
