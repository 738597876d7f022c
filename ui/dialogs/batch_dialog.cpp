#include "ui/dialogs/batch_dialog.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "core/batch/batch.h"
#include "core/data/text.h"
#include "core/workspace/command.h"
#include "ui/controls/choice_box.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

Notice run(const Batch& batch, const Job& job) {
  constexpr std::size_t mostRemarks = 3;
  std::vector<std::string> failures, warnings;
  const auto keepIn = [](std::vector<std::string>& list) {
    return [&list](const std::string& remark) {
      if (list.size() < mostRemarks) list.push_back(remark);
    };
  };
  const BatchReport report = runBatch(batch, {.warned = keepIn(warnings), .failed = keepIn(failures)}, job);
  const QString counts = QString("Batch done: %1 written, %2 already there, %3 failed.")
                             .arg(report.written)
                             .arg(report.alreadyThere)
                             .arg(report.failed);
  if (!failures.empty()) return {Notice::Level::error, counts + "\n" + sentence(join(failures, "\n"))};
  if (!warnings.empty()) return {Notice::Level::warning, counts + "\n" + sentence(join(warnings, "\n"))};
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
        recipe_(workbench.document.shownRecipe()),
        open_(optionsForOthers(workbench.document.work().workspace.inputs.options)),
        inputs_(addPathRow("Inputs", QFileDialog::Directory)),
        labels_(addPathRow("Their labels", QFileDialog::Directory)),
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
    for (const FileFormat& format : formatsFor(workbench.document.output())) {
      format_->addItem(toQt(format.name + " (" + format.extensions[0] + ")"), toQt(format.extensions[0]));
    }
    form()->addRow("Samples of each", count_);
    form()->addRow("Format", format_);
    form()->addRow("", openedAlike_);
    form()->addRow("", mosaic_);
    form()->addRow("", afresh_);
    form()->addRow("", makeLabel("Started again, a batch makes only what is missing.", "muted"));
    openedAlike_->setChecked(true);
    openedAlike_->setToolTip(plainTip(toQt(join(toWords(open_), " "))));
    form()->setRowVisible(openedAlike_, !toWords(open_).empty());
    form()->setRowVisible(mosaic_, workbench.document.input().kind == Kind::elevation);
    goButton()->setEnabled(false);
    for (const QLineEdit* needed : {inputs_, outputs_}) {
      connect(needed, &QLineEdit::textChanged, this,
              [this] { goButton()->setEnabled(!inputs_->text().isEmpty() && !outputs_->text().isEmpty()); });
    }
    // A batch that was refused or stopped is likely to be started again.
    for (QLineEdit* field : {inputs_, labels_, outputs_, labelOutputs_}) {
      const QByteArray name = "batch " + field->accessibleName().toUtf8();
      field->setText(parent->property(name).toString());
      connect(this, &QDialog::accepted, parent, [=] { parent->setProperty(name, field->text()); });
    }
    inputs_->selectAll();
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
                      .devices = {workbench_.jobs.device()}};
    Notices& notices = workbench_.notices;
    workbench_.jobs.compute("Batch of " + shortName(batch.inputs.front()), &notices,
                            [&notices, batch](Engine&, const Job& job) -> Reply {
                              return [&notices, notice = run(batch, job)] { Q_EMIT notices.posted(notice); };
                            });
    FormDialog::accept();
  }

 private:
  Workbench& workbench_;
  Recipe recipe_;
  OpenOptions open_;
  QLineEdit *inputs_, *labels_, *outputs_, *labelOutputs_;
  QSpinBox* count_;
  QComboBox* format_;
  QCheckBox *openedAlike_, *mosaic_, *afresh_;
};

}  // namespace

void showBatchDialog(Workbench& workbench, QWidget* parent) { (new BatchDialog(workbench, parent))->open(); }

}  // namespace diptych
