#include "ui/views/slice_view.h"

#include <QMouseEvent>
#include <QScrollBar>
#include <algorithm>
#include <cmath>

#include "core/view/figure_framing.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/annotations.h"
#include "ui/views/box_handles.h"
#include "ui/views/captions.h"
#include "ui/views/contour_lines.h"
#include "ui/views/glass.h"
#include "ui/views/marks.h"

namespace diptych {
namespace {

constexpr int wheelNotch = 120;

/// What the steps want drawn, also for the place that the mouse points at.
std::vector<Overlay> overlaysOf(const Frame& frame, bool standing, const std::optional<Spot>& spot) {
  std::vector<Overlay> overlays;
  for (const StepOutcome& step : frame.steps) {
    if (standing) std::ranges::copy(step.overlays, std::back_inserter(overlays));
    if (step.pointedAt && spot && spot->sides.after)
      std::ranges::copy(step.pointedAt(spot->world), std::back_inserter(overlays));
  }
  // They lie in the world of the input or of the result, which need not be a layer's.
  std::erase_if(overlays, [&](const Overlay& overlay) { return !frame.request.layers[overlay.side].empty(); });
  return overlays;
}

}  // namespace

SliceView::SliceView(Workbench& workbench, Slot slot)
    : workbench_(workbench),
      slot_(slot),
      canvas_(this),
      glass_(new Glass(this, [this](QPainter& painter) { paintGlass(painter); })),
      sliceBar_(new QScrollBar(Qt::Vertical, this)),
      sketcher_(workbench),
      keyPointer_(this, workbench.pointer, [this] { glass_->refresh(); }) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(120, 120);
  setContextMenuPolicy(Qt::PreventContextMenu);
  sliceBar_->setAccessibleName("Slice");
  sliceBar_->setCursor(Qt::ArrowCursor);
  sliceBar_->setInvertedAppearance(true);
  sliceBar_->setInvertedControls(false);
  connect(sliceBar_, &QScrollBar::actionTriggered, this,
          [this] { stepThroughSlices(sliceBar_->sliderPosition() - sliceBar_->value()); });
  connect(&workbench.document, &Document::inputsChanged, this, [this] { drag_ = {}; });
  // The mouse is then over another place, perhaps in another world.
  const auto pointAgain = [this] {
    if (pane_ && isVisible() && underMouse()) pointAt(mapFromGlobal(QCursor::pos()));
  };
  connect(&workbench.document, &Document::inputsChanged, this, pointAgain, Qt::QueuedConnection);
  connect(&workbench.pointer, &Pointer::selectionChanged, glass_, &Glass::refresh);
  connect(&workbench.pointer, &Pointer::toolChanged, this, [this] {
    sketcher_.abandon();
    glass_->refresh();
  });
  connect(&workbench.pointer, &Pointer::moved, this, [this] {
    const auto follows = [](const StepOutcome& step) { return static_cast<bool>(step.pointedAt); };
    const bool overlaysFollow = scene_.frame && std::ranges::any_of(scene_.frame->steps, follows);
    if (overlaysFollow || takesClicks(workbench_.pointer.tool())) glass_->refresh();
  });
}

void SliceView::refresh() {
  const Document& document = workbench_.document;
  pane_ = paneFor(document, slot_);
  if (!pane_) {
    scene_ = {};
    return;
  }
  setAccessibleName(pane_->ofVolume ? titleOf(pane_->name) + " slice" : "Picture");

  const ViewSettings& view = document.view();
  std::vector<Half> halves = arrangeHalves(size(), pane_->sides, document.compare(), view.wipe);
  const bool wipes = halves.size() == 2 && document.compare() == Compare::wipe;
  const bool peeks = workbench_.pointer.isPeeking() && pane_->sides.before;
  if (peeks && halves.back().left == 0) halves = {{Side::before, rect()}};
  if (peeks) halves.back().side = Side::before;
  scene_ = {.size = size(),
            .camera = currentCamera(width() - halves.back().left),
            .grid = slicedGrid(document, *pane_),
            .halves = halves,
            .wipeX = wipes && !peeks ? std::optional(halves.back().area.left()) : std::nullopt,
            .frame = workbench_.previewer.frame(),
            .slice = static_cast<std::size_t>(slot_),
            .labelOpacity = view.labelOpacity,
            .hasLegends = slot_ == Slot::main || slot_ == Slot::input || view.soloPane == pane_->name,
            .smooth = view.smooth};
  if (const Crs& crs = scene_.grid.crs; !crs.wkt.empty()) {
    if (!globe_ || globe_->first != crs) globe_.emplace(crs, GlobeLocator(crs));
    scene_.northDegrees = detail::degreesToNorth(globe_->second, scene_.grid, scene_.camera.centre);
  }
  refreshSliceBar();
  canvas_.show(scene_.quads(), themed(colour::canvas));
  glass_->refresh();
}

void SliceView::refreshSliceBar() {
  sliceBar_->setVisible(pane_->ofVolume);
  const int axis = axisAlong(scene_.grid, scene_.camera.normal());
  const auto slices = static_cast<int>(scene_.grid.size[axis]);
  sliceBar_->setRange(0, slices - 1);
  sliceBar_->setPageStep(divideUp(slices, 10));
  sliceBar_->setValue(static_cast<int>(std::lround(scene_.grid.indexToWorld.inverse()(scene_.camera.centre)[axis])));
}

Camera SliceView::currentCamera(double width) {
  const Document& document = workbench_.document;
  const Description& subject = shownData(document, *pane_);
  // A view that refitted itself during a drag would hide what the drag does.
  if (!document.isDragging() || fitted_.width != width || fitted_.height != height()) {
    const double margin = hasAxes(subject.grid) ? 3 * fontMetrics().height() : 12;
    const Grid* other = pane_->sides.before && pane_->sides.after ? &document.shown(Side::after).grid : nullptr;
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
  const Vec3 inPlane = crosshairOf(document, *pane_);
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

void SliceView::zoomToCells() {
  if (!pane_) return;
  const Grid& grid = workbench_.document.shown(pane_->sides.after ? Side::after : Side::before).grid;
  const double cellsPerPixel = length(grid.indexToWorld.inverse().direction(scene_.camera.right));
  frameWith(
      workbench_.document, pane_->name,
      scene_.camera.zoomed(cellsPerPixel / devicePixelRatio(), {scene_.camera.width / 2, scene_.camera.height / 2}));
}

void SliceView::zoomAbout(double factor, QPointF point) {
  // From an eighth of the fitted size to cells of 200 pixels.
  const double pixelLength = length(scene_.camera.right);
  const double least = pixelLength / (8 * length(fitted_.right));
  const double most = std::max(least, pixelLength * 200 / std::min(scene_.grid.spacing().x, scene_.grid.spacing().y));
  const Point about{point.x() - scene_.halfAt(point).left, point.y()};
  frameWith(workbench_.document, pane_->name, scene_.camera.zoomed(std::clamp(factor, least, most), about));
}

bool SliceView::isOverWipe(QPointF point) const {
  return workbench_.pointer.tool() == Tool::move && scene_.wipeX && isOnWipe(point, *scene_.wipeX, height());
}

Pins SliceView::pinsIn(const SliceScene& scene, const Half& half) const {
  return {workbench_.document,
          {[=](Vec3 world) { return scene.toView(half, world); },
           [=](QPointF point) { return scene.toWorld(half, point); }}};
}

Drag SliceView::startDrag(const QMouseEvent& event) {
  Document& document = workbench_.document;
  const QPointF start = event.position();
  if (event.button() == Qt::RightButton) return dragContrast(document, scene_, start);
  const bool pans = event.button() != Qt::LeftButton || event.modifiers() & Qt::ShiftModifier;
  if (pans) return dragPan(document, pane_->name, scene_, start);
  const Tool tool = workbench_.pointer.tool();
  if (tool == Tool::box && pane_->sides.before) return dragBox(document, workbench_.pointer.boxStep(), scene_, start);
  if (tool != Tool::move && tool != Tool::box && pane_->sides.after) return sketcher_.draw(scene_, start);
  if (Drag pin = pane_->sides.after ? pinsIn(scene_, scene_.halfAt(start)).drag(start) : Drag()) return pin;
  if (isOverWipe(start)) return dragWipe(document, width());
  if (Drag reshape = pane_->sides.after ? sketcher_.reshape(scene_, start) : Drag()) return reshape;
  if (Drag box = reshapeBox(document, scene_, start)) return box;
  if (pane_->sides.after) pressedOnMap_ = start;
  return pane_->ofVolume ? dragCrosshair(document, scene_, start) : dragPan(document, pane_->name, scene_, start);
}

void SliceView::stepThroughSlices(int steps) {
  const Vec3 across = scene_.grid.indexToWorld.axes[axisAlong(scene_.grid, scene_.camera.normal())];
  const Vec3 next = crosshairOf(workbench_.document, *pane_) + across * steps;
  workbench_.document.changeView([&](ViewSettings& view) { view.crosshair = next; });
}

void SliceView::pointAt(QPointF point) {
  workbench_.pointer.setSpot(Spot{scene_.toWorld(scene_.halfAt(point), point), pane_->sides});
}

void SliceView::paintOverPicture(QPainter& painter, const SliceScene& scene) const {
  const Document& document = workbench_.document;
  const Pointer& pointer = workbench_.pointer;
  paintContours(painter, scene);
  paintDeformedGrid(painter, scene);
  if (scene.frame) {
    paintOverlays(painter, scene,
                  overlaysOf(*scene.frame, document.view().overlays, scene.isFigure ? std::nullopt : pointer.spot()));
  }
  if (!scene.isFigure) paintBoxHandles(painter, document, scene);
  if (pane_->sides.after) {
    paintMarks(painter, scene, document.edits().marks,
               scene.isFigure ? std::nullopt : std::optional(pointer.selectedMark()));
  }
  paintAnnotations(painter, scene);
  if (pane_->ofVolume && !scene.isFigure) paintCrosshair(painter, scene, crosshairOf(document, *pane_));
  if (pane_->sides.after) inEachHalf(painter, scene, [&](const Half& half) { pinsIn(scene, half).paint(painter); });
}

void SliceView::paintGlass(QPainter& painter) const {
  if (!pane_) return;
  paintOverPicture(painter, scene_);
  sketcher_.paint(painter, scene_);
  keyPointer_.paint(painter);
  if (!scene_.hasLegends || !workbench_.previewer.failure().isEmpty()) return;
  const Document& document = workbench_.document;
  if (const auto last = document.view().lastStep;
      last && *last + 1 < document.recipe().steps.size() && pane_->sides.after) {
    paintStatus(painter, rect(), QString("Up to step %1 of %2").arg(*last + 1).arg(document.recipe().steps.size()), 1);
  }
  if (!scene_.frame) paintChip(painter, rect(), Qt::AlignCenter, "Reading and computing…");
  if (!scene_.frame || scene_.frame->final) return;
  const int percent = static_cast<int>(100 * scene_.frame->done);
  paintStatus(painter, rect(), "Approximate, refining…" + (percent > 0 ? QString(" %1%").arg(percent) : ""));
}

bool SliceView::event(QEvent* event) {
  if (event->type() == QEvent::Leave) workbench_.pointer.setSpot(std::nullopt);
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::DevicePixelRatioChange)
    Q_EMIT surfaceChanged();
  return QWidget::event(event);
}

void SliceView::holdPictureStill(double lostHeight) {
  Camera camera = scene_.camera;
  camera.centre = camera.centre - camera.down * (lostHeight / 2);
  frameWith(workbench_.document, pane_->name, camera);
}

void SliceView::resizeEvent(QResizeEvent* event) {
  constexpr int barWidth = 8, barMargin = 6;
  sliceBar_->setGeometry(width() - barWidth - 1, barMargin, barWidth, height() - 2 * barMargin);
  // The table of measurements comes and grows under the view, and should not move what is being measured.
  const bool isForTable = std::exchange(windowSize_, window()->size()) == window()->size() &&
                          event->oldSize().width() == width() && !workbench_.document.edits().marks.empty();
  if (isForTable && pane_ && scene_.frame && !hasAxes(scene_.grid)) holdPictureStill(scene_.size.height() - height());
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
    const QPointF point = event->position();
    const bool isOverHandle =
        pinsIn(scene_, scene_.halfAt(point)).drag(point) || reshapeBox(workbench_.document, scene_, point);
    setCursor(isOverHandle ? Qt::OpenHandCursor : isOverWipe(point) ? Qt::SplitHCursor : Qt::CrossCursor);
  }
  pointAt(event->position());
}

void SliceView::mouseReleaseEvent(QMouseEvent* event) {
  drag_ = {};
  workbench_.document.setDragging(false);
  if (const auto pressed = std::exchange(pressedOnMap_, std::nullopt); pressed && pane_)
    pinsIn(scene_, scene_.halfAt(*pressed)).click(*pressed, event->position());
  if (event->button() == Qt::LeftButton && !takesClicks(workbench_.pointer.tool()))
    workbench_.pointer.setTool(Tool::move);
}

void SliceView::wheelEvent(QWheelEvent* event) {
  if (!pane_ || drag_) return;
  if (!pane_->ofVolume || event->modifiers() & Qt::ControlModifier)
    return zoomAbout(zoomFactorOf(*event), event->position());
  wheelRemainder_ += event->angleDelta().y();
  stepThroughSlices(wheelRemainder_ / wheelNotch);
  wheelRemainder_ %= wheelNotch;
  pointAt(event->position());
}

void SliceView::keyPressEvent(QKeyEvent* event) {
  const int slices = (event->key() == Qt::Key_Period) - (event->key() == Qt::Key_Comma);
  if (pane_ && pane_->ofVolume && slices != 0) return stepThroughSlices(slices);
  const QPointF step = arrowStepOf(*event);
  if (!pane_ || step.isNull()) return QWidget::keyPressEvent(event);
  if (event->modifiers() & Qt::ShiftModifier && scene_.wipeX) {
    return dragWipe(workbench_.document, width())(QPointF(*scene_.wipeX, 0) + step);
  }
  dragPan(workbench_.document, pane_->name, scene_, step)({});
}

}  // namespace diptych
