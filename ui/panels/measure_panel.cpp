#include "ui/panels/measure_panel.h"

#include <QPushButton>
#include <algorithm>

#include "core/workspace/csv.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/model/saving.h"
#include "ui/model/workbench.h"
#include "ui/panels/mark_table.h"
#include "ui/panels/measure_plots.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

/// The layers that are measured, with their titles. Before is among them if it shows something else in the same world.
std::vector<detail::MeasuredSide> sidesToMeasure(const Document& document) {
  const BySide<std::string>& layers = document.shownLayers();
  const bool hasBefore = document.sidesAreComparable() && !document.sidesAreTheSame();
  std::vector<detail::MeasuredSide> sides;
  if (hasBefore) {
    sides.push_back(
        {sideName(layers, Side::before).toStdString(),
         {.data = document.shown(Side::before), .layer = layers.before.empty() ? inputLayer : layers.before}});
  }
  sides.push_back({hasBefore ? sideName(layers, Side::after).toStdString() : layers.after,
                   {.data = document.shown(Side::after), .layer = layers.after}});
  return sides;
}

}  // namespace

MeasurePanel::MeasurePanel(Workbench& workbench)
    : workbench_(workbench),
      table_(new MarkTable(workbench)),
      note_(makeNote("muted")),
      plot_(new Plot("Measurements")),
      save_(new QPushButton("Save CSV…")),
      saveProfile_(new QPushButton("Save profile…")) {
  note_->setObjectName("withheld");
  QToolButton* remove = makeIconButton("bin", "Delete the selected one");
  auto* buttons = new QGridLayout;
  buttons->setSpacing(4);
  buttons->addWidget(save_, 0, 0);
  buttons->addWidget(remove, 0, 1);
  buttons->addWidget(saveProfile_, 1, 0, 1, 2);
  buttons->setRowStretch(2, 1);
  QHBoxLayout* row = makeRow(this, 12);
  row->setContentsMargins(4, 5, 10, 5);
  row->addWidget(table_, 5);
  row->addWidget(note_, 4);
  row->addWidget(plot_, 4);
  row->addLayout(buttons);
  hide();

  connect(remove, &QToolButton::clicked, table_, &MarkTable::removeSelected);
  connect(save_, &QPushButton::clicked, this, [this] {
    const Work& work = workbench_.document.work();
    save("-regions.csv", detail::marksCsv(work.workspace.inputs.image, work.workspace.edits.marks, sides_,
                                          addsUp(sides_.back().table.data)));
  });
  connect(saveProfile_, &QPushButton::clicked, this, [this] {
    if (profile_) save("-profile.csv", toCsv(*profile_));
  });
  connect(&workbench.pointer, &Pointer::selectionChanged, this, &MeasurePanel::refresh);
  connect(&workbench.document, &Document::changed, this, &MeasurePanel::refresh);
  connect(&workbench.document, &Document::inputsChanged, this, &MeasurePanel::forget);
}

void MeasurePanel::refresh() {
  constexpr int mostRows = 6, plotHeight = 150;
  const Document& document = workbench_.document;
  if (document.edits().marks.empty()) return hide();
  // The picture of a wrong recipe is that of an earlier one, whose numbers would pass for the result's.
  const bool isWithheld = !document.mistake().empty();
  if (isWithheld) forget();
  if (!isWithheld && !document.isDragging()) measure();
  setNote(note_, isWithheld ? "Nothing is measured while a step has a mistake." : "");
  table_->list(sides_);
  restyle(table_, "stale", !isAnswered_ || document.isDragging());
  save_->setEnabled(isAnswered_);
  saveProfile_->setEnabled(isAnswered_);
  // Appearing or growing would resize the view under a mark that is being drawn.
  if (document.isDragging() || !(isAnswered_ || isWithheld)) return;
  plot_->setVisible(plot());
  saveProfile_->setVisible(profile_.has_value());
  const QMargins margins = layout()->contentsMargins();
  setFixedHeight(std::max(table_->heightFor(mostRows), plot_->isHidden() ? 0 : plotHeight) + margins.top() +
                 margins.bottom());
  show();
}

void MeasurePanel::forget() {
  workbench_.jobs.cancel(Channel::measurements);
  ++serial_;
  asked_.reset();
  isAnswered_ = false;
  profile_.reset();
  sides_.clear();
}

void MeasurePanel::measure() {
  const Document& document = workbench_.document;
  Question question{document.shownRecipe(), document.shownLayers(), document.edits().marks};
  if (const Mark& mark = question.marks[table_->selectedMark()]; mark.shape == Mark::Shape::line) {
    question.line = mark;
    question.frame = document.view().frame;
    question.wavelength = document.view().wavelength;
  }
  if (std::exchange(asked_, question) == question) return;
  isAnswered_ = false;
  const auto work = [this, question, serial = ++serial_, inputs = document.inputs(), asked = sidesToMeasure(document)](
                        Engine& engine, const Job& job, const Send& send) {
    const auto& [recipe, layers, marks, line, frame, wavelength] = question;
    std::optional<Profile> profile;
    if (line) profile = measureProfile(engine, inputs, recipe, *line, frame, wavelength, job, layers);
    std::vector<detail::MeasuredSide> sides = asked;
    for (auto& [title, table] : sides) {
      if (std::ranges::any_of(marks, detail::isRegion))
        table = measureRegions(engine, inputs, recipe, marks, job, table.layer);
    }
    send([=, this] {
      if (serial != serial_) return;
      profile_ = profile;
      sides_ = sides;
      isAnswered_ = true;
      refresh();
    });
  };
  workbench_.jobs.ask(Channel::measurements, this, work);
}

bool MeasurePanel::plot() {
  if (!asked_) return false;
  const ViewSettings& view = workbench_.document.view();
  plot_->setContent(profile_ && asked_->line ? profilePlot(*profile_, *asked_->line, view.channel)
                                             : meansPlot(sides_.back().table, asked_->marks, view));
  return !plot_->content().curves.empty();
}

void MeasurePanel::save(const QString& suffix, const std::string& text) {
  askWhereToSave(this, "Save CSV", bareName(workbench_.document.work().workspace.inputs.image) + suffix, "CSV (*.csv)",
                 [this, text](const QString& path) { saveFile(workbench_, path, [text] { return text; }); });
}

}  // namespace diptych
