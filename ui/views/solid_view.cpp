#include "ui/views/solid_view.h"

#include <QMouseEvent>
#include <QOpenGLWidget>
#include <algorithm>
#include <cmath>

#include "ui/model/workbench.h"
#include "ui/style/theme.h"
#include "ui/views/captions.h"
#include "ui/views/glass.h"
#include "ui/views/pane.h"

namespace diptych {
namespace {

/// At no azimuth the eye is on the -y side: south of a map, and in front of a patient.
Vec3 towardsEye(const Orbit& orbit) {
  return (Affine::rotation(2, orbit.azimuthDegrees) * Affine::rotation(0, -orbit.altitudeDegrees))
      .direction({0, -1, 0});
}

void paintAxes(QPainter& painter, QPointF centre, Vec3 eye, Space space) {
  const QString letters = space == Space::patient ? "LPS" : space == Space::ground ? "EN" : "xyz";
  const Vec3 right = cross({0, 0, 1}, eye) * (1 / std::hypot(eye.x, eye.y)), down = cross(right, eye);
  for (int axis = 0; axis < letters.size(); ++axis) {
    const QPointF way(right[axis], down[axis]);
    painter.setPen(QPen(themed(colour::muted), 1.3));
    painter.drawLine(centre, centre + way * 20);
    painter.setPen(themed(QPalette::Text));
    painter.drawText(QRectF(-8, -8, 16, 16).translated(centre + way * 29), Qt::AlignCenter, letters[axis]);
  }
}

}  // namespace

SolidView::SolidView(Workbench& workbench)
    : workbench_(workbench),
      canvas_(this),
      glass_(new Glass(this, [this](QPainter& painter) { paintGlass(painter); })) {
  setObjectName(paneName);
  setAccessibleName("3D view");
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  connect(&workbench.document, &Document::inputsChanged, this, [this] {
    workbench_.jobs.cancel(Channel::solids);
    requested_.reset();
    ++serial_;
    solids_ = nullptr;
    drag_ = {};
  });
}

void SolidView::refresh() {
  const Document& document = workbench_.document;
  // Ground is quick enough to follow a drag, a picture at a time.
  const bool follows = document.input().kind == Kind::elevation;
  if (isHidden() || (document.isDragging() && !drag_ && !follows)) return;
  const bool hasFrame =
      document.isDragging() ? follows && !waiting_ && workbench_.previewer.frame() : workbench_.previewer.isComplete();
  if (hasFrame) askForSolids();

  const ViewSettings& view = document.view();
  const bool comparable = document.sidesAreComparable(), peeks = comparable && workbench_.pointer.isPeeking();
  halves_ = arrangeHalves(size(), {comparable, !peeks}, document.compare(), view.wipe);
  settings_ = {.towardsEye = towardsEye(view.orbit),
               .zoom = view.orbit.zoom,
               .exaggeration = view.exaggeration,
               .split = peeks ? 1 : halves_.back().area.left() / width(),
               .wipes = document.compare() == Compare::wipe,
               .hasty = static_cast<bool>(drag_),
               .size = size(),
               .background = themed(colour::canvas)};
  canvas_.show(solids_, settings_);
  glass_->refresh();
}

void SolidView::askForSolids() {
  const Frame& frame = *workbench_.previewer.frame();
  // A wipe and side by side show the same two solids.
  FrameRequest request{.recipe = frame.request.recipe,
                       .compare = frame.request.compare == Compare::sideBySide ? Compare::wipe : frame.request.compare,
                       .frame = frame.request.frame,
                       .wavelength = frame.request.wavelength,
                       .channel = frame.request.channel,
                       .labels = frame.request.labels,
                       .looks = frame.request.looks,
                       .layers = frame.request.layers,
                       .linked = frame.request.linked};
  // The colours should mean what they do in the slices.
  for (const Side side : bothSides) {
    const Legend& legend = frame.legends[side];
    if (legend.histogram.count > 0) request.heldRanges[legend.subject] = legend.automatic;
  }
  // Ranges drift while the slices are refined, which is no reason to start again.
  if (!frame.final && requested_) request.heldRanges = requested_->first.heldRanges;
  const std::pair wanted(request, workbench_.document.view().labelOpacity);
  if (std::exchange(requested_, wanted) == wanted) return;

  waiting_ = true;
  const auto work = [this, wanted, serial = ++serial_, inputs = workbench_.document.inputs()](
                        Engine& engine, const Job& job, const Send& send) {
    for (const bool coarseWillDo : {true, false}) {
      const auto solids = makeSolids(engine, inputs, wanted.first, wanted.second, coarseWillDo, job);
      send([this, serial, solids] {
        if (serial != serial_) return;
        solids_ = solids;
        waiting_ = false;
        refresh();
      });
      if (solids->exact) break;
    }
  };
  workbench_.jobs.ask(Channel::solids, this, work);
}

void SolidView::zoomBy(double factor) {
  workbench_.document.changeView(
      [factor](ViewSettings& view) { view.orbit.zoom = std::clamp(view.orbit.zoom * factor, 0.4, 20.0); });
}

Drag SolidView::dragOrbit(QPointF start) {
  return [this, start, orbit = workbench_.document.view().orbit](QPointF point) {
    constexpr double degreesPerPixel = 0.4;
    const QPointF turn = (point - start) * degreesPerPixel;
    workbench_.document.changeView([&](ViewSettings& view) {
      view.orbit.azimuthDegrees = orbit.azimuthDegrees - turn.x();
      view.orbit.altitudeDegrees = std::clamp(orbit.altitudeDegrees + turn.y(), -89.0, 89.0);
    });
  };
}

Pins SolidView::pinsIn(Side side) const {
  return {workbench_.document,
          {[this, side](Vec3 world) { return canvas_.groundToView(side, world); },
           [this, side](QPointF point) { return canvas_.groundAt(side, point); }}};
}

Pins SolidView::pinsAt(QPointF point) const {
  return pinsIn(point.x() < settings_.split * width() ? Side::before : Side::after);
}

bool SolidView::isOverWipe(QPointF point) const {
  return settings_.wipes && halves_.size() == 2 && isOnWipe(point, halves_.back().area.left(), height());
}

void SolidView::paintGlass(QPainter& painter) const {
  if (halves_.empty()) return;
  if (settings_.wipes && halves_.size() == 2) paintWipe(painter, halves_.back().area.left(), height());
  paintAxes(painter, {44, height() - 36.0}, settings_.towardsEye, workbench_.document.shown(Side::after).grid.space);
  if (solids_ && workbench_.document.view().soloPane == paneName)
    paintLegends(painter, halves_, solids_->legends, workbench_.document.compare() == Compare::difference);
  for (const Half& half : halves_) {
    painter.save();
    painter.setClipRect(half.area, Qt::IntersectClip);
    pinsIn(half.side).paint(painter);
    painter.restore();
  }
  if (waiting_ || !solids_) return paintStatus(painter, rect(), "Updating…");
  if (!solids_->exact) paintStatus(painter, rect(), "Approximate, refining…");
}

void SolidView::paintFigure(QPainter& painter) const {
  painter.drawImage(rect(), static_cast<QOpenGLWidget*>(canvas_.widget())->grabFramebuffer());
  paintGlass(painter);
}

void SolidView::resizeEvent(QResizeEvent* /*event*/) {
  canvas_.widget()->setGeometry(rect());
  glass_->setGeometry(rect());
}

void SolidView::mousePressEvent(QMouseEvent* event) {
  const QPointF start = event->position();
  drag_ = pinsAt(start).drag(start);
  if (!drag_ && isOverWipe(start)) drag_ = dragWipe(workbench_.document, width());
  if (drag_) return;
  drag_ = dragOrbit(start);
  if (event->button() == Qt::LeftButton) pressedOnMap_ = start;
}

void SolidView::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) return setCursor(isOverWipe(event->position()) ? Qt::SplitHCursor : Qt::OpenHandCursor);
  workbench_.document.setDragging(true);
  drag_(event->position());
}

void SolidView::mouseReleaseEvent(QMouseEvent* event) {
  drag_ = {};
  workbench_.document.setDragging(false);
  if (const auto pressed = std::exchange(pressedOnMap_, std::nullopt))
    pinsAt(*pressed).click(*pressed, event->position());
}

void SolidView::wheelEvent(QWheelEvent* event) { zoomBy(zoomFactorOf(*event)); }

void SolidView::keyPressEvent(QKeyEvent* event) {
  if (arrowStepOf(*event).isNull()) return QWidget::keyPressEvent(event);
  dragOrbit({})(arrowStepOf(*event));
}

}  // namespace diptych
