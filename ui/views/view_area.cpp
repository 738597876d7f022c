#include "ui/views/view_area.h"

#include <QScopedValueRollback>
#include <algorithm>

#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/views/slice_view.h"
#include "ui/views/solid_view.h"

namespace diptych {
namespace {

constexpr int gap = 2;

/// Gives the widgets equal shares of an area: side by side, or four in a square.
void share(const std::vector<QWidget*>& widgets, const QRect& area) {
  const int count = static_cast<int>(widgets.size()), columns = std::min(count, 2), rows = (count + 1) / 2;
  for (int i = 0; i < count; ++i) {
    const QSize size((area.width() + gap) / columns, (area.height() + gap) / rows);
    const QPoint corner = area.topLeft() + QPoint(i % columns * size.width(), i / columns * size.height());
    widgets[i]->setGeometry({corner, size - QSize(gap, gap)});
  }
}

}  // namespace

ViewArea::ViewArea(Workbench& workbench) : workbench_(workbench), solid_(new SolidView(workbench)) {
  setMinimumSize(400, 280);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  for (int slot = 0; slot < slotCount; ++slot) {
    slices_[slot] = new SliceView(workbench, static_cast<Slot>(slot));
    slices_[slot]->setParent(this);
    connect(slices_[slot], &SliceView::surfaceChanged, this, &ViewArea::refresh);
    addSoloButton(slices_[slot]);
  }
  solid_->setParent(this);
  addSoloButton(solid_);
  setFocusProxy(slices_.front());
  connect(&workbench.document, &Document::changed, this, &ViewArea::refresh);
  connect(&workbench.previewer, &Previewer::frameChanged, this, &ViewArea::refresh);
  connect(&workbench.previewer, &Previewer::frameChanged, this, &ViewArea::keepResultInSight, Qt::QueuedConnection);
  connect(&workbench.pointer, &Pointer::peekingChanged, this, &ViewArea::refresh);
  // A tool is for use in a view, also by the keyboard.
  connect(&workbench.pointer, &Pointer::toolChanged, this, [this] {
    if (workbench_.pointer.tool() == Tool::move || std::ranges::any_of(slices_, &QWidget::hasFocus)) return;
    const auto shown = std::ranges::find_if(slices_, &QWidget::isVisible);
    if (shown != slices_.end()) (*shown)->setFocus();
  });
}

void ViewArea::zoomBy(double factor) {
  for (SliceView* slice : slices_) {
    if (slice->isVisible()) slice->zoomBy(factor);
  }
  if (solid_->isVisible()) solid_->zoomBy(factor);
}

void ViewArea::zoomToCells() {
  for (SliceView* slice : slices_) {
    if (slice->isVisible()) slice->zoomToCells();
  }
}

void ViewArea::resizeEvent(QResizeEvent* /*event*/) { refresh(); }

void ViewArea::refresh() {
  // Arranging resizes the views, which ask for a refresh in turn.
  if (refreshing_) return;
  const QScopedValueRollback guard(refreshing_, true);
  arrange();
  std::vector<SliceRequest> requests;
  for (SliceView* slice : slices_) {
    slice->refresh();
    requests.push_back(slice->isHidden() ? SliceRequest{.wanted = {false, false}} : slice->request());
  }
  if (!solid_->isHidden() && slices_.front()->isHidden()) {
    // The histogram and the contrast come from a slice, so a small one is computed although none is seen.
    const Pane pane = *paneFor(workbench_.document, Slot::main);
    requests.front() = {fittedCamera(shownData(workbench_.document, pane), pane.plane, 256, 256), pane.sides};
  }
  workbench_.previewer.setSlices(std::move(requests));
  solid_->refresh();
}

std::vector<QWidget*> ViewArea::usableViews() const {
  const Document& document = workbench_.document;
  std::vector<QWidget*> views;
  for (const Slot slot : {Slot::input, Slot::main, Slot::coronal, Slot::sagittal}) {
    const std::optional<Pane> pane = paneFor(document, slot);
    SliceView* slice = slices_[static_cast<int>(slot)];
    slice->setObjectName(pane ? toQt(pane->name) : "");
    if (pane) views.push_back(slice);
  }
  // Flat data has the window to itself until 3D is asked for.
  const bool wantsSolid = paneFor(document, Slot::coronal) || document.view().soloPane == SolidView::paneName;
  if (wantsSolid && document.hasSolids()) views.push_back(solid_);
  return views;
}

void ViewArea::arrange() {
  std::vector<QWidget*> shown = usableViews();
  const bool several = shown.size() > 1;
  const auto solo = std::ranges::find(shown, toQt(workbench_.document.view().soloPane), &QWidget::objectName);
  if (solo != shown.end()) shown = {*solo};

  if (shown.size() > 4) {
    shown.front()->setGeometry(0, 0, width() / 3 - gap, height());
    share({shown.begin() + 1, shown.end()}, rect().adjusted(width() / 3, 0, 0, 0));
  } else {
    share(shown, rect());
  }
  // The keyboard stays with the views when the one that has it goes.
  const bool losesFocus = std::ranges::any_of(soloButtons_, [&](const auto& entry) {
    return entry.first->hasFocus() && std::ranges::count(shown, entry.first) == 0;
  });
  for (const auto& [view, button] : soloButtons_) {
    view->setVisible(std::ranges::count(shown, view) > 0);
    button->setVisible(several);
    if (button->property("solo") != (shown.size() == 1))
      button->setIcon(icon(shown.size() == 1 ? "restore" : "enlarge"));
    button->setProperty("solo", shown.size() == 1);
    const auto* slice = qobject_cast<SliceView*>(view);
    const int aboveAxis = slice != nullptr && hasAxes(slice->scene().grid) ? 20 : 0;
    button->move(view->width() - button->width() - 10, view->height() - button->height() - 9 - aboveAxis);
  }
  if (losesFocus && !shown.empty()) shown.front()->setFocus();
}

void ViewArea::addSoloButton(QWidget* view) {
  QToolButton* button = soloButtons_[view] = makeIconButton("enlarge", "Fill the window, or go back");
  button->setParent(view);
  button->setProperty("floating", true);
  button->setFixedSize(22, 22);
  button->setCursor(Qt::ArrowCursor);
  connect(button, &QToolButton::clicked, this, [this, view] { toggleSolo(view); });
}

void ViewArea::toggleSolo() {
  const std::vector<QWidget*> views = usableViews();
  const auto focused = std::ranges::find_if(views, &QWidget::hasFocus);
  if (views.size() > 1) toggleSolo(focused == views.end() ? slices_.front() : *focused);
}

void ViewArea::toggleSolo(const QWidget* view) {
  workbench_.document.changeView([view](ViewSettings& settings) {
    settings.soloPane = settings.soloPane.empty() ? view->objectName().toStdString() : "";
  });
}

// A crop that jumps elsewhere in a volume would leave the slices of after empty.
void ViewArea::keepResultInSight() {
  if (!workbench_.previewer.isCurrent() || workbench_.document.isDragging()) return;
  const Legend& after = workbench_.previewer.frame()->legends.after;
  const std::optional<Pane> pane = paneFor(workbench_.document, Slot::coronal);
  const Grid& grid = after.description.grid;
  if (!pane || grid == Grid{} || std::exchange(lastResultGrid_, grid) == grid) return;
  if (cellAt(grid, crosshairOf(workbench_.document, *pane))) return;
  workbench_.document.changeView([&](ViewSettings& view) { view.crosshair = worldCentre(grid); });
}

}  // namespace diptych
