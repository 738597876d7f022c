#include "ui/dialogs/batch_dialog.h"

#include <QCheckBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "core/data/text.h"
#include "core/workspace/command.h"
#include "core/workspace/layer_names.h"
#include "ui/controls/choice_box.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/batch_report.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/model/folder.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

/// A series is one folder's own, and the others have theirs.
OpenOptions optionsForOthers(OpenOptions options) {
  options.series.clear();
  return options;
}

/// What the work's own folder suggests for the fields.
struct Proposal {
  QString inputs, labels;
  std::map<std::string, QString> layers;
};

Proposal proposalFor(const Work& work, const LayerFiles& layers) {
  Proposal proposal;
  for (const auto& [name, file] : layers) proposal.layers[name] = toQt(file.name);
  if (!work.folder) return proposal;
  const std::string& root = work.folder->listing->root;
  const detail::Pairing pairing = pairingOf(work, false);
  const auto folderOf = [&](const detail::Naming& naming) {
    return naming.suitsBatch(root) ? toQt(naming.folder) : "";
  };
  proposal.inputs = toQt(root);
  if (pairing.labels.naming) proposal.labels = folderOf(*pairing.labels.naming);
  for (const auto& [name, file] : layers) {
    // One that is this file's own must not come to serve all, even where a batch cannot pair it.
    if (const auto naming = detail::namingOf(file.name, pairing.item)) proposal.layers[name] = folderOf(*naming);
  }
  return proposal;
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
        found_(addCountRow()),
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
    addDifferences();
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
    propose();
    for (QLineEdit* field : findChildren<QLineEdit*>(Qt::FindDirectChildrenOnly)) {
      // Not while a path is typed, since one that starts with a slash would have the whole disk listed.
      connect(field, &QLineEdit::editingFinished, this, &BatchDialog::count);
      connect(field, &QLineEdit::textChanged, this, [this, field] {
        if (!field->isModified()) count();
      });
    }
    count();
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
    Notices& notices = workbench_.notices;
    workbench_.jobs.compute(
        "Batch of " + shortName(toPath(inputs_->text())), &notices,
        [&notices, batch = chosenBatch(), window = parentWidget()](Engine&, const Job& job) -> Reply {
          return [&notices, notice = runAndReport(batch, job, window)] { Q_EMIT notices.posted(notice); };
        });
    FormDialog::accept();
  }

 private:
  Batch chosenBatch() const {
    const std::size_t memoryBytes = workbench_.jobs.memoryBytes();
    const OpenOptions open = openedAlike_->isChecked() ? open_ : OpenOptions{.memoryBytes = memoryBytes};
    return {.inputs = {toPath(inputs_->text())},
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
  }

  void propose() {
    const Work& work = workbench_.document.work();
    const Proposal proposal = proposalFor(work, layers_);
    inputs_->setText(proposal.inputs);
    labels_->setText(proposal.labels);
    for (const auto& [name, field] : layerPaths_) field->setText(proposal.layers.at(name));
    // A batch that was refused or stopped is likely to be started again, but not on other files.
    const QString subject =
        toQt(work.folder ? work.folder->listing->root : work.workspace.inputs.image) + "\n" + proposal.labels;
    const QStringList last = parent()->property("last batch").toStringList();
    const std::array fields{inputs_, labels_, outputs_, labelOutputs_};
    for (int i = 0; last.value(0) == subject && i < std::ssize(fields); ++i) fields[i]->setText(last[i + 1]);
    connect(this, &QDialog::accepted, parent(), [=, this] {
      QStringList texts{subject};
      for (const QLineEdit* field : fields) texts << field->text();
      parent()->setProperty("last batch", texts);
    });
    // Those labels are of those inputs.
    connect(inputs_, &QLineEdit::textChanged, this, [this, inputs = inputs_->text(), labels = labels_->text()] {
      if (labels_->isModified() || (labels_->text() != labels && !labels_->text().isEmpty())) return;
      labels_->setText(QDir::cleanPath(inputs_->text()) == QDir::cleanPath(inputs) ? labels : "");
    });
  }

  QLabel* addCountRow() {
    QLabel* label = makeLabel({}, "muted");
    label->setObjectName("count");
    label->setWordWrap(true);
    form()->addRow("", label);
    return label;
  }

  void count() {
    const auto show = [this, serial = ++serial_](const Notice& notice) {
      if (serial != serial_) return;
      found_->setText(notice.text);
      restyle(found_, "tone", notice.level == Notice::Level::news ? "muted" : "warning");
    };
    const bool isBeingTyped = inputs_->isModified() && inputs_->hasFocus();
    if (inputs_->text().isEmpty() || isBeingTyped) return show({.text = "They are counted once they are named."});
    workbench_.jobs.ask(
        Channel::thumbnails, this,
        [show, batch = chosenBatch()](Engine&, const Job&, const Send& send) {
          send(std::bind_front(show, countInputs(batch)));
        },
        [show](const QString& why) { show({Notice::Level::warning, why}); });
  }

  /// Where the outputs will not be what the view shows.
  void addDifferences() {
    const Document& document = workbench_.document;
    QStringList lines;
    if (document.view().lastStep) lines << "The view stops at a step, but a batch runs them all.";
    if (recipe_.sample > 0)
      lines << QString("The view shows sample %1; a batch makes them from 0 on.").arg(recipe_.sample);
    if (const Work& work = document.work(); work.folder && !work.workspace.inputs.labels.empty() &&
                                            !pairingOf(work, false).item.isRecord &&
                                            proposalFor(work, {}).labels.isEmpty())
      lines << "A batch finds labels only in a folder of their own, under their images' names.";
    QLabel* note = makeNote("warning");
    form()->addRow("", note);
    setNote(note, lines.join('\n'));
    form()->setRowVisible(note, !lines.isEmpty());
  }

  std::map<std::string, QLineEdit*> addLayerRows() {
    std::map<std::string, QLineEdit*> fields;
    for (const auto& [name, file] : layers_) {
      fields[name] = addFileOrFolderRow("Layer " + toQt(name));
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
  QLineEdit* inputs_;
  QLabel* found_;
  QLineEdit* labels_;
  std::map<std::string, QLineEdit*> layerPaths_;
  QLineEdit *outputs_, *labelOutputs_;
  QString proposed_;  ///< For the output labels, until the user names another.
  QSpinBox* count_;
  QComboBox* format_;
  QCheckBox *openedAlike_, *mosaic_, *afresh_;
  int serial_ = 0;
};

}  // namespace

void showBatchDialog(Workbench& workbench, QWidget* parent) { (new BatchDialog(workbench, parent))->open(); }

}  // namespace diptych
