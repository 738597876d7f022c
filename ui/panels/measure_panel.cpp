#include "ui/panels/measure_panel.h"

#include <QAction>
#include <QListWidget>
#include <QPushButton>
#include <algorithm>
#include <cmath>

#include "core/data/microscopic.h"
#include "core/workspace/csv.h"
#include "ui/controls/plot.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/model/saving.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/marks.h"

namespace diptych {
namespace {

QString statisticsText(const Statistics& s, const std::string& unit) {
  if (s.count == 0) return "no cells with data";
  return QString("%1 cells,  mean %2,  sd %3,  from %4 to %5")
      .arg(QString::number(s.count), withUnit(numberText(s.mean, 5), unit), numberText(s.deviation),
           numberText(s.minimum, 5), numberText(s.maximum, 5));
}

/// True for what adds up over the ground: a change, or a length that is no height, such as a depth.
bool addsUp(const Description& data) {
  return data.grid.space == Space::ground && !data.holdsHeights() &&
         (data.metresPerValue || data.display.centredOnZero);
}

QString integralText(const RegionRow& row, const Description& data) {
  if (!addsUp(data) || row.statistics.count == 0) return {};
  if (data.metresPerValue) return ",  volume " + withUnit(numberText(row.integral * *data.metresPerValue), "m³");
  return ",  integral " + withUnit(numberText(row.integral), data.unit + (data.unit.empty() ? "m²" : "·m²"));
}

QString ratioText(const RegionRow& row) {
  return row.ratioOfSums && row.statistics.count > 0 ? ",  ratio of sums " + numberText(*row.ratioOfSums) : "";
}

QString channelName(const Description& data, int channel) {
  if (data.channels == 1) return {};
  return isColour(data) ? QStringList{"red", "green", "blue", "opacity"}[channel] : QString("channel %1").arg(channel);
}

/// What a region's means are plotted against.
struct Series {
  std::int64_t RegionRow::* position;
  std::vector<double> places;
  QString unit;

  double placeOf(std::int64_t index) const { return places.empty() ? index + 1 : places[index]; }
};

Series seriesOf(const Description& data) {
  if (data.frames > 1) return {&RegionRow::frame, data.frameSeconds, data.frameSeconds.empty() ? "frame" : "s"};
  return {&RegionRow::wavelength, data.wavelengthsNanometres, data.wavelengthsNanometres.empty() ? "wavelength" : "nm"};
}

}  // namespace

MeasurePanel::MeasurePanel(Workbench& workbench)
    : workbench_(workbench),
      list_(new QListWidget),
      summary_(makeLabel()),
      plot_(new Plot("Measurements")),
      save_(new QPushButton("Save CSV…")) {
  summary_->setObjectName("statistics");
  summary_->setAlignment(Qt::AlignTop);
  summary_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QVBoxLayout* results = makeColumn();
  results->addWidget(summary_);
  results->addWidget(plot_, 1);
  QHBoxLayout* row = makeRow(this, 16);
  row->setContentsMargins(10, 8, 10, 8);
  row->addLayout(makeList());
  row->addLayout(results, 1);
  setFixedHeight(164);
  hide();

  connect(save_, &QPushButton::clicked, this, &MeasurePanel::saveCsv);
  connect(&workbench.pointer, &Pointer::selectionChanged, this, &MeasurePanel::refresh);
  connect(&workbench.document, &Document::changed, this, &MeasurePanel::refresh);
  connect(&workbench.document, &Document::inputsChanged, this, &MeasurePanel::forget);
}

QLayout* MeasurePanel::makeList() {
  list_->setAccessibleName("Regions and lines");
  list_->setToolTip("Double-click to rename");
  list_->setProperty("tiles", true);
  list_->setFixedWidth(150);
  list_->setIconSize({10, 10});
  connect(list_, &QListWidget::currentRowChanged, &workbench_.pointer, &Pointer::selectMark);
  connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
    const std::string name = item->text().trimmed().toStdString();
    workbench_.document.edit([&](Edits& edits) {
      if (!name.empty() && std::ranges::count(edits.marks, name, &Mark::name) == 0)
        edits.marks[list_->row(item)].name = name;
    });
    listMarks();
  });

  const auto removeSelected = [this] {
    workbench_.document.edit(
        [this](Edits& edits) { edits.marks.erase(edits.marks.begin() + std::ptrdiff_t(selected())); });
  };
  list_->addAction("Delete", Qt::Key_Delete, this, removeSelected)->setShortcutContext(Qt::WidgetShortcut);
  QToolButton* remove = makeIconButton("bin", "Delete the selected one");
  connect(remove, &QToolButton::clicked, this, removeSelected);

  QHBoxLayout* buttons = makeRow();
  buttons->addWidget(save_, 1);
  buttons->addWidget(remove);
  QVBoxLayout* column = makeColumn();
  column->addWidget(list_, 1);
  column->addLayout(buttons);
  return column;
}

std::size_t MeasurePanel::selected() const {
  return std::min(workbench_.pointer.selectedMark(), workbench_.document.edits().marks.size() - 1);
}

void MeasurePanel::refresh() {
  const Document& document = workbench_.document;
  // Appearing would resize the view under a mark that is being drawn.
  if (!document.isDragging()) setVisible(!document.edits().marks.empty());
  if (document.edits().marks.empty()) return;
  listMarks();
  if (!document.mistake().empty()) return withhold();
  if (!document.isDragging()) measure();
  if (profile_) showProfile();
  if (regions_) showRegions();
}

// The picture is then of some earlier recipe, whose numbers would pass for the result's.
void MeasurePanel::withhold() {
  forget();
  summary_->setText("Nothing is measured while a step has a mistake.");
  save_->setEnabled(false);
  plot_->hide();
}

void MeasurePanel::forget() {
  workbench_.jobs.cancel(Channel::measurements);
  ++serial_;
  asked_.reset();
  profile_.reset();
  regions_.reset();
}

void MeasurePanel::listMarks() {
  const std::vector<Mark>& marks = workbench_.document.edits().marks;
  const QSignalBlocker quiet(list_);
  while (list_->count() > std::ssize(marks)) delete list_->takeItem(list_->count() - 1);
  while (list_->count() < std::ssize(marks)) {
    QPixmap swatch(20, 20);
    swatch.fill(markColour(list_->count()));
    QIcon untinted(swatch);
    untinted.addPixmap(swatch, QIcon::Selected);
    auto* item = new QListWidgetItem(untinted, {}, list_);
    item->setFlags(item->flags() | Qt::ItemIsEditable);
  }
  for (int row = 0; row < list_->count(); ++row) list_->item(row)->setText(toQt(marks[row].name));
  list_->setCurrentRow(static_cast<int>(selected()));
}

void MeasurePanel::measure() {
  const Document& document = workbench_.document;
  const Mark& mark = document.edits().marks[selected()];
  const bool isLine = mark.shape == Mark::Shape::line;
  const Question question = isLine ? Question{document.shownRecipe(),
                                              document.shownLayers(),
                                              {mark},
                                              document.view().frame,
                                              document.view().wavelength}
                                   : Question{document.shownRecipe(), document.shownLayers(), document.edits().marks};
  if (std::exchange(asked_, question) == question) return;

  save_->setEnabled(false);
  summary_->setEnabled(false);
  const BySide<std::string> sides = document.shownLayers();
  const bool hasBefore =
      document.sidesAreComparable() && (!question.recipe.steps.empty() || sides.before != sides.after);
  const auto work = [=, this, serial = ++serial_, inputs = document.inputs()](Engine& engine, const Job& job,
                                                                              const Send& send) {
    const auto& [recipe, layers, marks, frame, wavelength] = question;
    std::optional<Profile> profile;
    std::optional<RegionTable> regions, before;
    if (isLine) profile = measureProfile(engine, inputs, recipe, marks.front(), frame, wavelength, job, layers);
    if (!isLine) regions = measureRegions(engine, inputs, recipe, marks, job, layers.after);
    if (!isLine && hasBefore)
      before = measureRegions(engine, inputs, recipe, marks, job, layers.before.empty() ? inputLayer : layers.before);
    send([=, this] {
      if (serial != serial_) return;
      profile_ = profile;
      regions_ = regions;
      regionsBefore_ = before;
      save_->setEnabled(true);
      summary_->setEnabled(true);
      refresh();
    });
  };
  workbench_.jobs.ask(Channel::measurements, this, work);
}

void MeasurePanel::showProfile() {
  const bool isSmall = detail::isMicroscopic(profile_->data.after.grid);
  const std::string unit = isSmall ? "µm" : profile_->data.after.grid.lengthUnit();
  std::vector<double> distances = profile_->distances;
  for (double& distance : distances) distance *= isSmall ? detail::micronsPerMillimetre : 1;
  Plot::Content content{.xUnit = toQt(unit)};
  for (const Side side : bothSides) {
    if (profile_->values[side].empty()) continue;
    const Description& measured = profile_->data[side];
    const int channel = std::max(shownChannel(measured, workbench_.document.view().channel), 0);
    const QStringList words{sideTitle(profile_->layers, side), quantityText(measured), channelName(measured, channel)};
    content.curves.push_back({words.join(' ').simplified(),
                              themed(side == Side::before ? colour::muted : colour::accent), distances,
                              profile_->values[side][channel],
                              !content.curves.empty() && subjectOf(measured) != subjectOf(profile_->data.before)});
  }
  plot_->show();
  summary_->setText("Length " + withUnit(numberText(distances.back()), unit));
  plot_->setContent(content);
}

QStringList MeasurePanel::describe(const RegionTable& table, const QString& side, Plot::Content* content) const {
  const Description& measured = table.data;
  const ViewSettings& view = workbench_.document.view();
  const std::vector<Mark>& marks = workbench_.document.edits().marks;
  const RegionRow now{.frame = std::min(view.frame, measured.frames - 1),
                      .wavelength = std::min(view.wavelength, measured.wavelengths - 1),
                      .channel = std::max(shownChannel(measured, view.channel), 0)};
  const Series series = seriesOf(measured);
  const bool plots = measured.frames * measured.wavelengths > 1;

  QStringList lines;
  if (content != nullptr) *content = {.xUnit = series.unit, .marker = series.placeOf(now.*series.position)};
  for (std::size_t i = 0; i < marks.size(); ++i) {
    Plot::Curve curve{toQt(marks[i].name), markColour(i)};
    for (const RegionRow& row : table.rows) {
      if (row.region != marks[i].name) continue;
      const bool isNow = row.frame == now.frame && row.wavelength == now.wavelength;
      const bool isListed = i == selected() || (!plots && measured.channels == 1);
      if (isNow && isListed && (row.channel == now.channel || !plots)) {
        const QString layer = table.layer.empty() || table.layer == inputLayer ? side : " in " + toQt(table.layer);
        lines << (toQt(row.region) + layer + " " + channelName(measured, row.channel)).trimmed() + ":  " +
                     statisticsText(row.statistics, measured.unit) + integralText(row, measured) + ratioText(row);
      }
      if (row.channel != now.channel || (measured.frames > 1 && row.wavelength != now.wavelength)) continue;
      curve.x.push_back(series.placeOf(row.*series.position));
      curve.y.push_back(row.statistics.mean);
    }
    if (content != nullptr && plots && !curve.x.empty()) content->curves.push_back(curve);
  }
  return lines;
}

void MeasurePanel::showRegions() {
  Plot::Content content;
  const QString after = regions_->layer == inputLayer ? " in input" : ", after";
  QStringList lines = describe(*regions_, regionsBefore_ ? after : "", &content);
  if (regionsBefore_) lines << describe(*regionsBefore_, ", before", nullptr);
  summary_->setText(lines.join('\n'));
  plot_->setVisible(regions_->data.frames * regions_->data.wavelengths > 1);
  plot_->setContent(content);
}

void MeasurePanel::saveCsv() {
  const std::string& input = workbench_.document.work().workspace.inputs.image;
  const std::string measured = profile_ || regions_->layer.empty() ? input : input + ", layer " + regions_->layer;
  const RegionColumns columns{.integral = regions_ && addsUp(regions_->data),
                              .ratioOfSums = regions_ && !regions_->rows.empty() && regions_->rows.front().ratioOfSums};
  std::string text = profile_ ? toCsv(*profile_) : regionHeader(columns) + regionRows(measured, *regions_, columns);
  askWhereToSave(this, "Save CSV", bareName(input) + (profile_ ? "-profile.csv" : "-regions.csv"), "CSV (*.csv)",
                 [this, text](const QString& path) { saveFile(workbench_, path, [text] { return text; }); });
}

}  // namespace diptych
