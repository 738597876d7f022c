#include "ui/model/label_census.h"

#include <QWidget>
#include <algorithm>
#include <cmath>

#include "ui/model/workbench.h"
#include "ui/views/pane.h"

namespace diptych {

LabelCensus::LabelCensus(Workbench& workbench, QObject* parent) : QObject(parent), workbench_(workbench) {
  connect(&workbench.document, &Document::changed, this, &LabelCensus::refresh);
  connect(&workbench.document, &Document::inputsChanged, this, &LabelCensus::forget);
}

const Description* LabelCensus::labels() const {
  const Document& document = workbench_.document;
  if (!document.isOpen() || !document.shownLayers().after.empty()) return nullptr;
  if (document.output().kind == Kind::labels) return &document.output();
  const std::optional<Dataset>& own = document.inputs().labels;
  return own ? &own->description : nullptr;
}

detail::GroupKey LabelCensus::shownKey() const {
  const ViewSettings& view = workbench_.document.view();
  if (!table_) return {};
  return {0, std::min(view.frame, table_->data.frames - 1), std::min(view.wavelength, table_->data.wavelengths - 1),
          std::clamp(view.channel, 0, table_->zoneChannels - 1)};
}

void LabelCensus::serve(QWidget* widget) {
  served_.push_back(widget);
  widget->installEventFilter(this);
}

bool LabelCensus::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Show) QMetaObject::invokeMethod(this, &LabelCensus::refresh, Qt::QueuedConnection);
  return false;
}

void LabelCensus::forget() {
  workbench_.jobs.cancel(Channel::objects);
  ++serial_;
  asked_.reset();
  table_ = nullptr;
}

void LabelCensus::refresh() {
  const Document& document = workbench_.document;
  // The picture of a wrong recipe is that of an earlier one, whose objects would pass for the result's.
  const bool applies = labels() != nullptr && document.mistake().empty();
  if (!applies || asked_ != document.shownRecipe()) forget();
  if (!asked_) status_ = applies ? "Counting…" : "Not counted while a step has a mistake";
  if (applies && !asked_ && !document.isDragging() && std::ranges::any_of(served_, &QWidget::isVisible)) measure();
  Q_EMIT changed();
}

void LabelCensus::measure() {
  const Document& document = workbench_.document;
  asked_ = document.shownRecipe();
  const auto work = [this, serial = serial_, recipe = *asked_, inputs = document.inputs()](
                        Engine& engine, const Job& job, const Send& send) {
    send([this, serial,
          table = std::make_shared<detail::ZoneTable>(detail::measureObjects(engine, inputs, recipe, job))] {
      if (serial != serial_) return;
      table_ = table;
      Q_EMIT changed();
    });
  };
  workbench_.jobs.ask(Channel::objects, this, work, [this, serial = serial_](const QString& why) {
    if (serial != serial_) return;
    status_ = why;
    Q_EMIT changed();
  });
}

void LabelCensus::goTo(const detail::GroupRow& object) {
  constexpr double objectPixels = 120, mostPixelsPerCell = 16;
  if (!table_) return;
  const Grid& grid = table_->data.grid;
  const std::optional<Pane> pane = paneFor(workbench_.document, Slot::main);
  workbench_.document.changeView([&](ViewSettings& view) {
    if (isVolume(grid)) {
      view.crosshair = object.centroid;
    } else if (pane) {
      const double cellsAcross = std::sqrt(object.size / detail::cellSizesByRow(grid, {}).front());
      view.framings[pane->name].pixelLength =
          grid.spacing().x * std::max(cellsAcross / objectPixels, 1 / mostPixelsPerCell);
    }
    for (auto& [name, framing] : view.framings) {
      if (name != inputLayer) framing.centre = object.centroid;
    }
  });
}

}  // namespace diptych
