#include "ui/dialogs/batch_dialog.h"

#include <QCheckBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "core/batch/batch.h"
#include "core/data/text.h"
#include "core/workspace/command.h"
#include "core/workspace/layer_names.h"
#include "ui/controls/choice_box.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/model/workbench.h"
#include "ui/style/messages.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

Notice run(const Batch& batch, const Job& job) {
  constexpr std::size_t mostRemarks = 8;
  std::vector<Message> failures, warnings;
  const auto keepIn = [](std::vector<Message>& list) {
    return [&list](const Message& remark) {
      if (list.size() < mostRemarks) list.push_back(remark);
    };
  };
  const BatchReport report = runBatch(batch, {.onWarning = keepIn(warnings), .onFailure = keepIn(failures)}, job);
  const QString counts = QString("Batch done: %1 written, %2 already there, %3 failed.")
                             .arg(report.written)
                             .arg(report.alreadyThere)
                             .arg(report.failed);
  if (!failures.empty()) return {Notice::Level::error, counts + "\n" + sentences(failures)};
  if (!warnings.empty()) return {Notice::Level::warning, counts + "\n" + sentences(warnings)};
  return {Notice::Level::news, counts};
}

/// A series is one folder's own, and the others have theirs.
OpenOptions optionsForOthers(OpenOptions options) {
  options.series.clear();
  return options;
}

class BatchDialog : public FormDialog {
 public:
  BatchDialog(Workbench& workbench, QWidget* parent)
      : FormDialog(parent, "Batch", "Start"),
        workbench_(workbench),
        recipe_(workbench.document.recipe()),
        layers_(detail::filesReadBy(recipe_, workbench.document.layerFiles())),
        open_(optionsForOthers(workbench.document.work().workspace.inputs.options)),
        inputs_(addPathRow("Inputs", QFileDialog::Directory)),
        labels_(addPathRow("Their labels", QFileDialog::Directory)),
        layerPaths_(addLayerRows()),
        outputs_(addPathRow("Outputs", QFileDialog::Directory)),
        labelOutputs_(addPathRow("Output labels", QFileDialog::Directory)),
        count_(new QSpinBox),
        format_(new ChoiceBox("Format")),
        openedAlike_(new QCheckBox("Open them as this one was opened")),
        mosaic_(new QCheckBox("The inputs are tiles of one map")),
        afresh_(new QCheckBox("Start afresh, replacing earlier outputs")) {
    inputs_->setPlaceholderText("A folder, a file, or a list of them in a .txt or .csv");
    labels_->setPlaceholderText("Optional: a folder with the same names");
    outputs_->setPlaceholderText("A folder");
    labelOutputs_->setPlaceholderText("Optional: a folder");
    count_->setAccessibleName("Samples of each");
    count_->setRange(1, 1'000'000);
    format_->addItem("As each input");
    for (const FileFormat& format : formatsFor(workbench.document.outline().output)) {
      format_->addItem(toQt(format.name + " (" + format.extensions[0] + ")"), toQt(format.extensions[0]));
    }
    form()->addRow("Samples of each", count_);
    form()->addRow("Format", format_);
    form()->addRow("", openedAlike_);
    form()->addRow("", mosaic_);
    form()->addRow("", afresh_);
    form()->addRow("", makeLabel("Started again, a batch makes only what is missing.", "muted"));
    openedAlike_->setChecked(true);
    openedAlike_->setToolTip(plainTip(openingText()));
    form()->setRowVisible(openedAlike_, !openingText().isEmpty());
    form()->setRowVisible(mosaic_, workbench.document.input().kind == Kind::elevation);
    goButton()->setEnabled(false);
    std::vector needed{inputs_, outputs_};
    for (const auto& [name, field] : layerPaths_) needed.push_back(field);
    for (const QLineEdit* field : needed) {
      connect(field, &QLineEdit::textChanged, this, [this, needed] {
        goButton()->setEnabled(std::ranges::none_of(needed, &QString::isEmpty, &QLineEdit::text));
      });
    }
    // A batch that was refused or stopped is likely to be started again.
    for (QLineEdit* field : {inputs_, labels_, outputs_, labelOutputs_}) {
      const QByteArray name = "batch " + field->accessibleName().toUtf8();
      field->setText(parent->property(name).toString());
      connect(this, &QDialog::accepted, parent, [=] { parent->setProperty(name, field->text()); });
    }
    inputs_->selectAll();
    // Labels that are read and not written would be left behind by their warped images.
    const auto proposeFolder = [this] {
      const bool isWanted = !labels_->text().isEmpty() && !outputs_->text().isEmpty();
      if (labelOutputs_->text() != proposed_) return;
      labelOutputs_->setText(proposed_ = isWanted ? QDir::cleanPath(outputs_->text()) + "-labels" : "");
    };
    for (const QLineEdit* field : {labels_, outputs_}) connect(field, &QLineEdit::textChanged, this, proposeFolder);
    proposeFolder();
  }

  void accept() override {
    const std::size_t memoryBytes = workbench_.jobs.memoryBytes();
    const OpenOptions open = openedAlike_->isChecked() ? open_ : OpenOptions{.memoryBytes = memoryBytes};
    const Batch batch{.inputs = {toPath(inputs_->text())},
                      .recipe = recipe_,
                      .outFolder = toPath(outputs_->text()),
                      .count = count_->value() > 1 ? std::optional<std::int64_t>(count_->value()) : std::nullopt,
                      .format = format_->currentData().toString().toStdString(),
                      .labelsFolder = toPath(labels_->text()),
                      .labelsOutFolder = toPath(labelOutputs_->text()),
                      .mosaic = mosaic_->isChecked(),
                      .open = open,
                      .write = {.overwrite = afresh_->isChecked(),
                                .protectedFiles = workbench_.document.filesInUse(),
                                .layout = open.layout,
                                .memoryBytes = memoryBytes},
                      .devices = {workbench_.jobs.device()},
                      .layers = chosenLayers()};
    Notices& notices = workbench_.notices;
    workbench_.jobs.compute("Batch of " + shortName(batch.inputs.front()), &notices,
                            [&notices, batch](Engine&, const Job& job) -> Reply {
                              return [&notices, notice = run(batch, job)] { Q_EMIT notices.posted(notice); };
                            });
    FormDialog::accept();
  }

 private:
  std::map<std::string, QLineEdit*> addLayerRows() {
    std::map<std::string, QLineEdit*> fields;
    for (const auto& [name, file] : layers_) {
      fields[name] = addFileOrFolderRow("Layer " + toQt(name));
      fields[name]->setText(toQt(file.name));
    }
    if (!fields.empty()) {
      form()->addRow("", makeLabel("A file serves every input. A folder holds one for each, by name.", "muted"));
    }
    return fields;
  }

  LayerFiles chosenLayers() const {
    LayerFiles chosen = layers_;
    for (auto& [name, file] : chosen) {
      const std::string path = toPath(layerPaths_.at(name)->text());
      if (path == file.name) continue;
      file = {path, openedAlike_->isChecked() ? optionsForOthers(file.options)
                                              : OpenOptions{.memoryBytes = file.options.memoryBytes}};
    }
    return chosen;
  }

  /// The options that the box for opening alike stands for.
  QString openingText() const {
    QStringList lines{toQt(join(toWords(open_), " "))};
    for (const auto& [name, file] : layers_) {
      const std::vector<std::string> words = toWords(optionsForOthers(file.options));
      if (!words.empty()) lines << toQt(name + ": " + join(words, " "));
    }
    return lines.join('\n').trimmed();
  }

  Workbench& workbench_;
  Recipe recipe_;
  LayerFiles layers_;
  OpenOptions open_;
  QLineEdit *inputs_, *labels_;
  std::map<std::string, QLineEdit*> layerPaths_;
  QLineEdit *outputs_, *labelOutputs_;
  QString proposed_;  ///< For the output labels, until the user names another.
  QSpinBox* count_;
  QComboBox* format_;
  QCheckBox *openedAlike_, *mosaic_, *afresh_;
};

}  // namespace

void showBatchDialog(Workbench& workbench, QWidget* parent) { (new BatchDialog(workbench, parent))->open(); }

}  // namespace diptych
