#include "ui/views/solid_view.h"

#include <QMouseEvent>
#include <QOpenGLWidget>
#include <QToolButton>
#include <algorithm>
#include <cmath>

#include "core/view/ticks.h"
#include "ui/model/workbench.h"
#include "ui/style/scale_bar_text.h"
#include "ui/style/theme.h"
#include "ui/views/captions.h"
#include "ui/views/glass.h"
#include "ui/views/pane.h"
#include "ui/views/solid_menu.h"

namespace diptych {

SolidView::SolidView(Workbench& workbench)
    : workbench_(workbench),
      canvas_(this),
      glass_(new Glass(this, [this](QPainter& painter) { paintGlass(painter); })),
      menuButton_(makeSolidMenuButton(workbench)) {
  menuButton_->setParent(this);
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
    failure_.clear();
  });
  // Only then is it known what the graphics card can hold.
  connect(static_cast<QOpenGLWidget*>(canvas_.widget()), &QOpenGLWidget::frameSwapped, this, &SolidView::refresh,
          static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
}

void SolidView::refresh() {
  const Document& document = workbench_.document;
  if (isHidden()) return;
  // Ground is quick enough to follow a drag, a picture at a time.
  const bool follows = document.input().kind == Kind::elevation;
  const bool hasFrame =
      document.isDragging() ? follows && !waiting_ && workbench_.previewer.frame() : workbench_.previewer.isComplete();
  if (hasFrame) askForSolids();

  const ViewSettings& view = document.view();
  const bool comparable = document.sidesAreComparable(), peeks = comparable && workbench_.pointer.isPeeking();
  // A drag that leaves the 3D view alone should not have to wait for it.
  const bool isDragged = drag_ || view.solidLook != settings_.look || settings_.care == SolidCanvas::Care::hasty;
  if (document.isDragging() && !isDragged && !follows) return;
  const bool showsBefore = comparable && (peeks || document.compare() != Compare::result);
  halves_ = arrangeHalves(size(), {showsBefore, !peeks}, document.compare(), view.wipe);
  settings_ = {.orbit = view.orbit,
               .look = view.solidLook,
               .exaggeration = view.exaggeration,
               .split = peeks ? 1 : halves_.back().area.left() / width(),
               .wipes = document.compare() == Compare::wipe,
               .care = document.isDragging() && isDragged ? SolidCanvas::Care::hasty : SolidCanvas::Care::usual,
               .size = size(),
               .background = themed(colour::canvas)};
  canvas_.show(solids_, settings_);
  const QString axes = "Axes " + axisLettersOf(document.shown(Side::after).grid);
  setAccessibleDescription(scaleBar() ? axes + ", scale bar " + scaleBar()->first : axes);
  glass_->refresh();
}

detail::SolidLimits SolidView::finestLimits() const {
  std::optional<detail::SolidRoom> room = canvas_.room();
  if (!room) return {};
  room->hostBytes = workbench_.jobs.memoryBytes();
  const Document& document = workbench_.document;
  std::vector<Description> shown{document.shown(Side::after)};
  if (document.sidesAreComparable() && (document.compare() != Compare::result || workbench_.pointer.isPeeking()))
    shown.push_back(document.shown(Side::before));
  return detail::limitsWithin(*room, shown);
}

void SolidView::askForSolids() {
  const Frame& frame = *workbench_.previewer.frame();
  FrameRequest request = frame.request;
  request.slices.clear();
  request.gridSpacing = 0;
  request.labelLook.style = {};
  // A wipe and side by side show the same two solids.
  if (request.compare == Compare::sideBySide || (request.compare == Compare::result && workbench_.pointer.isPeeking()))
    request.compare = Compare::wipe;
  // The colours should mean what they do in the slices.
  for (const Side side : bothSides) {
    const Legend& legend = frame.legends[side];
    if (legend.histogram.count > 0) request.heldRanges[legend.subject] = legend.automatic;
  }
  // Ranges drift while the slices are refined, which is no reason to start again.
  if (!frame.final && requested_) request.heldRanges = requested_->first.heldRanges;
  const ViewSettings& view = workbench_.document.view();
  const bool asSurfaces = view.solidLook.style == SolidLook::Style::labelSurfaces;
  const std::pair wanted(request, detail::SolidOptions{view.labelOpacity, asSurfaces, finestLimits()});
  if (std::exchange(requested_, wanted) == wanted) return;

  waiting_ = true;
  failure_.clear();
  const std::uint64_t serial = ++serial_;
  const auto work = [this, wanted, serial, inputs = workbench_.document.inputs()](Engine& engine, const Job& job,
                                                                                  const Send& send) {
    // A small copy comes first, and before that perhaps a guess at it.
    detail::SolidOptions options = wanted.second;
    options.limits = {};
    for (bool isFirst = true, isFinal = false; !isFinal; isFirst = false) {
      const auto solids = detail::makeSolidsWith(engine, inputs, wanted.first, options, isFirst, job);
      const bool isExact = solids->exact || !isFirst;
      isFinal = isExact && options == wanted.second;
      if (isExact) options = wanted.second;
      send([this, serial, solids, isFinal] {
        if (serial != serial_) return;
        solids_ = solids;
        waiting_ = false;
        isFinal_ = isFinal;
        refresh();
        Q_EMIT solidsChanged();
      });
    }
  };
  workbench_.jobs.ask(Channel::solids, this, work, [this, serial](const QString& message) {
    if (serial != serial_) return;
    // What is on show would pass for the new state of things.
    if (std::exchange(waiting_, false)) solids_ = nullptr;
    failure_ = message;
    workbench_.notices.fail(message);
    refresh();
  });
}

QImage SolidView::picture(std::optional<Side> side, QSize size, const QColor& background, SolidCanvas::Care care) {
  SolidCanvas::Settings settings = settings_;
  if (side) settings.split = *side == Side::before ? 1 : 0;
  settings.size = size;
  settings.background = background;
  settings.care = care;
  return canvas_.picture(settings);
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
      view.orbit.altitudeDegrees = std::clamp(orbit.altitudeDegrees + turn.y(), -90.0, 90.0);
    });
  };
}

Drag SolidView::dragPan(QPointF start) {
  return [this, start, orbit = workbench_.document.view().orbit, scale = canvas_.radiiPerPixel()](QPointF point) {
    constexpr double farthest = 2;
    const EyeAxes axes = eyeAxesOf(orbit);
    const Vec3 pan = orbit.pan + (axes.up * (point - start).y() - axes.right * (point - start).x()) * scale;
    workbench_.document.changeView(
        [&](ViewSettings& view) { view.orbit.pan = pan * (farthest / std::max(length(pan), farthest)); });
  };
}

std::optional<std::pair<QString, double>> SolidView::scaleBar() const {
  const Document& document = workbench_.document;
  if (!solids_ || document.input().kind == Kind::elevation) return std::nullopt;
  const double lengthPerPixel = canvas_.radiiPerPixel() * solids_->radius;
  const double barLength = roundLength(lengthPerPixel * std::min(120.0, width() / 5.0));
  return std::pair(scaleBarText(document.shown(Side::after).grid, barLength), barLength / lengthPerPixel);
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
  painter.setPen(QPen(themed(colour::muted), 1.3));
  paintSolidAxes(painter, {44, height() - 40.0}, 20, settings_.orbit, workbench_.document.shown(Side::after).grid);
  if (const auto bar = scaleBar()) {
    const auto& [text, pixels] = *bar;
    const QPointF start(88, height() - 16);
    painter.drawPolyline(QPolygonF({{0, -5}, {0, 0}, {pixels, 0}, {pixels, -5}}).translated(start));
    painter.drawText(start + QPointF(pixels + 7, 2), text);
  }
  if (solids_ && workbench_.document.view().soloPane == paneName)
    paintLegends(painter, halves_, solids_->legends, workbench_.document.compare() == Compare::difference);
  for (const Half& half : halves_) {
    painter.save();
    painter.setClipRect(half.area, Qt::IntersectClip);
    pinsIn(half.side).paint(painter);
    painter.restore();
  }
  if (!failure_.isEmpty()) return paintStatus(painter, rect(), solids_ ? "Approximate" : "Not computed");
  if (waiting_ || !solids_) return paintStatus(painter, rect(), "Updating…");
  if (!isFinal_) return paintStatus(painter, rect(), "Approximate, refining…");
  if (solids_->shrink > 1 && workbench_.document.view().soloPane == paneName) {
    paintChip(painter, rect().adjusted(0, 0, -56, 0), Qt::AlignBottom | Qt::AlignRight,
              QString("Resolution 1 : %1").arg(solids_->shrink));
  }
}

void SolidView::resizeEvent(QResizeEvent* /*event*/) {
  canvas_.widget()->setGeometry(rect());
  glass_->setGeometry(rect());
  // Beside the button that lets the view fill the window.
  menuButton_->move(width() - 2 * menuButton_->width() - 14, height() - menuButton_->height() - 9);
}

void SolidView::mousePressEvent(QMouseEvent* event) {
  const QPointF start = event->position();
  const bool pans = event->button() != Qt::LeftButton || event->modifiers() & Qt::ShiftModifier;
  drag_ = pans ? dragPan(start) : pinsAt(start).drag(start);
  if (!drag_ && isOverWipe(start)) drag_ = dragWipe(workbench_.document, width());
  if (drag_) return;
  drag_ = dragOrbit(start);
  pressedOnMap_ = start;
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
  (event->modifiers() & Qt::ShiftModifier ? dragPan({}) : dragOrbit({}))(arrowStepOf(*event));
}

}  // namespace diptych
