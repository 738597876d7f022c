#include "ui/dialogs/traces_dialog.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <algorithm>

#include "core/data/text.h"
#include "core/io/arrays/array_axes.h"
#include "core/io/arrays/variables.h"
#include "core/io/photoacoustic/detector_pattern.h"
#include "core/io/photoacoustic/time_axis.h"
#include "core/steps/presets.h"
#include "core/view/thumbnail.h"
#include "core/workspace/workspace.h"
#include "ui/controls/choice_box.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/model/jobs.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

constexpr QSize sinogramSize{380, 280};

/// In the order of `DetectorPattern::Shape`, and then a table.
enum Arrangement { line, ring, raster, table };

std::optional<double> numberIn(const QLineEdit* field) {
  return toNumber(field->text().trimmed().replace(',', '.').toStdString());
}

QString summaryOf(const Description& traces, bool knowsRate) {
  const auto& size = traces.grid.size;
  QStringList parts{detail::isRasterScan(traces) ? QString("%1 × %2 positions").arg(size[xAxis]).arg(size[yAxis])
                                                 : QString("%1 detectors").arg(size[yAxis]),
                    QString("%1 samples").arg(detail::samplesOf(traces))};
  const Interval span = detail::timeSpanOf(traces);
  if (knowsRate) parts.back() += " from " + numberText(span.low) + " to " + numberText(span.high) + " µs";
  if (traces.wavelengths > 1) parts << QString("%1 wavelengths").arg(traces.wavelengths);
  if (traces.frames > 1) parts << QString("%1 frames").arg(traces.frames);
  return parts.join(", ");
}

/// A raster scan has no one sinogram, and shows its picture instead.
Recipe recipeToShow(const Description& traces) {
  return traces.kind == Kind::signals ? Recipe{} : startingRecipe(traces);
}

class TracesDialog : public FormDialog {
 public:
  TracesDialog(QWidget* parent, Jobs& jobs, const InputNames& names, bool bare)
      : FormDialog(parent, "Open " + shortName(names.image) + " as traces", "Open"),
        jobs_(jobs),
        names_(names),
        bare_(bare) {
    addRows();
    addSinogram();
    showOptions(names.options);
    for (QLineEdit* field : findChildren<QLineEdit*>())
      connect(field, &QLineEdit::textChanged, this, &TracesDialog::refresh);
    for (QComboBox* box : {variable_, arrangement_, timeAxis_})
      connect(box, &QComboBox::activated, this, &TracesDialog::refresh);
    refresh();
  }

  /// With `standIns`, what is still missing gets some value, so that there is a sinogram to show.
  InputNames answers(bool standIns = false) const {
    InputNames chosen = names_;
    OpenOptions& options = chosen.options;
    options.delayMicroseconds = numberIn(delay_);
    options.wavelengthsNanometres.clear();
    for (const QString& word : wavelengths_->text().split(QRegularExpression("[,; ]"), Qt::SkipEmptyParts))
      options.wavelengthsNanometres.push_back(toNumber(word.toStdString()).value_or(NAN));
    options.impulseResponse = toPath(response_->text().trimmed());
    if (!bare_) return chosen;

    const auto number = [&](const QLineEdit* field, double otherwise) {
      return toText(numberIn(field).value_or(otherwise));
    };
    const std::array<std::string, 4> detectors{
        "line:" + number(pitch_, 1), "ring:" + number(radius_, 1) + "," + number(arc_, 360),
        "raster:" + number(stepX_, 1) + "," + number(stepY_, numberIn(stepX_).value_or(1)),
        standIns && table_->text().isEmpty() ? "line:1" : toPath(table_->text().trimmed()).string()};
    options.kind.reset();
    options.detectors = detectors[arrangement_->currentIndex()];
    options.samplingHertz = 1e6 * numberIn(rate_).value_or(40);
    options.timeAxis = timeAxis_->currentIndex() > 0 ? std::optional(timeAxis_->currentIndex() - 1) : std::nullopt;
    if (variable_->count() > 0) options.variable = variable_->currentData().toString().toStdString();
    return chosen;
  }

 private:
  ChoiceBox* addChoice(const QString& label, const QStringList& items) {
    auto* box = new ChoiceBox(label);
    box->addItems(items);
    form()->addRow(label, box);
    return box;
  }

  QLineEdit* addAmount(const QString& name, const QString& unit, const QString& placeholder = {}) {
    QLineEdit* field = addTextRow(name + " (" + unit + ")", placeholder);
    field->setAccessibleName(name);
    return field;
  }

  void addRows() {
    variable_ = addChoice("Array", {});
    arrangement_ =
        addChoice("Detectors", {"On a line", "On a ring or an arc", "One, moved in a raster", "From a table"});
    pitch_ = addAmount("Pitch", "mm");
    radius_ = addAmount("Radius", "mm");
    arc_ = addAmount("Arc", "degrees", "360, anticlockwise from +x");
    stepX_ = addAmount("Step in x", "mm");
    stepY_ = addAmount("Step in y", "mm", "The same");
    table_ = addPathRow("Table", QFileDialog::ExistingFile);
    table_->setPlaceholderText("x, y, z in mm");
    tableRow_ = form()->rowCount() - 1;
    rate_ = addAmount("Sampling rate", "MHz");
    timeAxis_ = addChoice("Time", {"Is found by itself", "Is the first axis", "Is the second axis", "Is the third axis",
                                   "Is the fourth axis"});
    delay_ = addAmount("Delay", "µs", "Until the first sample");
    wavelengths_ = addAmount("Wavelengths", "nm", "Such as 700, 850");
    response_ = addPathRow("Impulse response", QFileDialog::ExistingFile);
    response_->setPlaceholderText("Optional");
    pitch_->setMinimumWidth(210);
  }

  void addSinogram() {
    sinogram_ = makeLabel();
    sinogram_->setAccessibleName("Sinogram");
    sinogram_->setFixedSize(sinogramSize);
    sinogram_->setAlignment(Qt::AlignCenter);
    sinogram_->setProperty("card", true);
    summary_ = makeLabel();
    summary_->setObjectName("summary");
    summary_->setWordWrap(true);
    summary_->setAlignment(Qt::AlignTop);
    summary_->setFixedSize(sinogramSize.width(), 4 * fontMetrics().lineSpacing());
    QVBoxLayout* beside = makeColumn();
    beside->addWidget(sinogram_);
    beside->addWidget(summary_);
    beside->addStretch();
    auto* whole = static_cast<QVBoxLayout*>(layout());
    whole->removeItem(form());
    form()->setParent(nullptr);
    QHBoxLayout* row = makeRow(nullptr, 20);
    row->addLayout(form(), 1);
    row->addLayout(beside);
    whole->insertLayout(0, row, 1);
    setMinimumWidth(800);
  }

  void showOptions(const OpenOptions& old) {
    const auto show = [](QLineEdit* field, double value) { field->setText(toQt(toText(value))); };
    if (const std::optional<detail::DetectorPattern> pattern = detail::patternOf(old.detectors)) {
      const int shape = static_cast<int>(pattern->shape);
      arrangement_->setCurrentIndex(shape);
      show(std::array{pitch_, radius_, stepX_}[shape], pattern->first);
      if (shape != line) show(shape == ring ? arc_ : stepY_, pattern->second);
    } else if (!old.detectors.empty()) {
      arrangement_->setCurrentIndex(table);
      table_->setText(toQt(old.detectors));
    }
    if (old.samplingHertz != 0) show(rate_, old.samplingHertz / 1e6);
    timeAxis_->setCurrentIndex(std::min(old.timeAxis.value_or(-1) + 1, timeAxis_->count() - 1));
    if (old.delayMicroseconds) show(delay_, *old.delayMicroseconds);
    QStringList nanometres;
    for (const double wavelength : old.wavelengthsNanometres) nanometres << toQt(toText(wavelength));
    wavelengths_->setText(nanometres.join(", "));
    response_->setText(toQt(old.impulseResponse));
  }

  /// Empty if the answers are complete.
  QString whatIsMissing() const {
    for (const QLineEdit* field : {pitch_, radius_, arc_, stepX_, stepY_, rate_, delay_}) {
      if (!field->isHidden() && !field->text().isEmpty() && !numberIn(field))
        return field->accessibleName() + " must be a number.";
    }
    for (const QLineEdit* field : {pitch_, radius_, stepX_, table_, rate_}) {
      if (!field->isHidden() && field->text().isEmpty())
        return "The " + field->accessibleName().toLower() + " is still to be given.";
    }
    return bare_ && !(numberIn(rate_) >= 1e-3 && numberIn(rate_) <= 1e6) ? "The sampling rate is in MHz, such as 40."
                                                                         : "";
  }

  void showRows() {
    const int shape = bare_ ? arrangement_->currentIndex() : -1;
    form()->setRowVisible(variable_, variable_->count() > 1);
    for (QWidget* row : std::array<QWidget*, 3>{arrangement_, rate_, timeAxis_}) form()->setRowVisible(row, bare_);
    form()->setRowVisible(pitch_, shape == line);
    for (QWidget* row : {radius_, arc_}) form()->setRowVisible(row, shape == ring);
    for (QWidget* row : {stepX_, stepY_}) form()->setRowVisible(row, shape == raster);
    form()->setRowVisible(tableRow_, shape == table);
  }

  void refresh() {
    showRows();
    goButton()->setEnabled(false);
    const QString missing = whatIsMissing();
    const auto work = [=, this, serial = ++serial_, names = answers(true), lists = bare_ && variable_->count() == 0,
                       knowsRate = !bare_ || numberIn(rate_),
                       size = sinogramSize * devicePixelRatio()](Engine& engine, const Job& job, const Send& send) {
      if (lists) send([this, variables = detail::variablesIn(names.image)] { listVariables(variables); });
      const Dataset traces = openDataset(names.image, names.options);
      const QString summary = summaryOf(traces.description, knowsRate) + ".";
      const QString doubts = (missing + " " + sentences(traces.warnings.messages())).trimmed();
      send([=, this] {
        if (serial != serial_) return;
        tell(summary + "\n" + doubts, traces.warnings.empty() ? "" : "warning");
        goButton()->setEnabled(missing.isEmpty());
      });
      send([=, this,
            picture =
                makeThumbnail(engine, {traces}, recipeToShow(traces.description), size.width(), size.height(), job)] {
        if (serial == serial_) draw(picture);
      });
    };
    jobs_.ask(Channel::thumbnails, this, work, [this, serial = serial_](const QString& why) {
      if (serial != serial_) return;
      sinogram_->clear();
      tell(why, "error");
    });
  }

  void draw(const Thumbnail& picture) {
    const QImage image(reinterpret_cast<const uchar*>(picture.pixels.data()), picture.width, picture.height,
                       QImage::Format_RGBA8888);
    QPixmap pixels = QPixmap::fromImage(image.copy());
    pixels.setDevicePixelRatio(devicePixelRatio());
    sinogram_->setPixmap(pixels);
  }

  void listVariables(const std::vector<detail::Variable>& variables) {
    if (variable_->count() > 0) return;
    for (const auto& [name, shape] : variables)
      variable_->addItem(toQt(name + "  (" + detail::shapeText(shape) + ")"), toQt(name));
    variable_->setCurrentIndex(std::max(variable_->findData(toQt(names_.options.variable)), 0));
    showRows();
  }

  void tell(const QString& text, const char* tone) {
    summary_->setText(text);
    restyle(summary_, "tone", tone);
  }

  Jobs& jobs_;
  InputNames names_;
  bool bare_;
  ChoiceBox *variable_ = nullptr, *arrangement_ = nullptr, *timeAxis_ = nullptr;
  QLineEdit *pitch_ = nullptr, *radius_ = nullptr, *arc_ = nullptr, *stepX_ = nullptr, *stepY_ = nullptr,
            *table_ = nullptr;
  QLineEdit *rate_ = nullptr, *delay_ = nullptr, *wavelengths_ = nullptr, *response_ = nullptr;
  QLabel *sinogram_ = nullptr, *summary_ = nullptr;
  int tableRow_ = 0, serial_ = 0;
};

}  // namespace

bool isBareArray(const Dataset& dataset) {
  return lowercase(dataset.name).ends_with(".npy") || dataset.description.metadata.contains(detail::variableKey);
}

bool mayBeTraces(const Dataset& dataset) {
  constexpr std::int64_t fewestSamples = 128;
  auto size = dataset.description.grid.size;
  std::ranges::sort(size, std::greater());
  return isBareArray(dataset) && dataset.description.encoding.type != ValueType::uint8 &&
         size[0] >= std::max(fewestSamples, 2 * size[1]);
}

void askAboutTraces(QWidget* parent, Jobs& jobs, const InputNames& names, bool bare, const OpenWith& open) {
  auto* dialog = new TracesDialog(parent, jobs, names, bare);
  QObject::connect(dialog, &QDialog::accepted, parent, [=] { open(dialog->answers()); });
  dialog->open();
}

}  // namespace diptych
