#include "ui/views/view_area.h"

#include <QScopedValueRollback>
#include <algorithm>

#include "ui/model/workbench.h"
#include "ui/views/slice_view.h"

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

ViewArea::ViewArea(Workbench& workbench) : workbench_(workbench) {
  setMinimumSize(400, 280);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  for (int slot = 0; slot < slotCount; ++slot) {
    slices_[slot] = new SliceView(workbench, static_cast<Slot>(slot));
    slices_[slot]->setParent(this);
    connect(slices_[slot], &SliceView::surfaceChanged, this, &ViewArea::refresh);
  }
  setFocusProxy(slices_.front());
  connect(&workbench.document, &Document::changed, this, &ViewArea::refresh);
  connect(&workbench.previewer, &Previewer::frameChanged, this, &ViewArea::refresh);
  connect(&workbench.pointer, &Pointer::peekingChanged, this, &ViewArea::refresh);
}

void ViewArea::zoomBy(double factor) {
  for (SliceView* slice : slices_) {
    if (slice->isVisible()) slice->zoomBy(factor);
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
  workbench_.previewer.setSlices(std::move(requests));
}

void ViewArea::arrange() {
  std::vector<QWidget*> shown;
  for (const Slot slot : {Slot::input, Slot::main, Slot::coronal, Slot::sagittal}) {
    if (paneFor(workbench_.document, slot)) shown.push_back(slices_[static_cast<int>(slot)]);
  }
  share(shown, rect());
  for (QWidget* view : slices_) view->setVisible(std::ranges::count(shown, view) > 0);
}

}  // namespace diptych
