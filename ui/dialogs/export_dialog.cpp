#include "ui/dialogs/export_dialog.h"

#include <QCheckBox>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>

#include "core/io/samples/samples.h"
#include "core/view/sides.h"
#include "core/workspace/command.h"
#include "core/workspace/layer_names.h"
#include "ui/controls/choice_box.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/model/recent_files.h"
#include "ui/model/workbench.h"
#include "ui/style/messages.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

constexpr std::array offeredTypes{ValueType::uint8, ValueType::uint16, ValueType::int16, ValueType::float32};

/// Such as "dem-slope": the input's name and the last step's.
QString suggestedStem(const std::string& name, const Recipe& recipe) {
  std::string last = "copy";
  for (const Step& step : recipe.steps) last = step.enabled ? step.op : last;
  const QString folder = isSampleName(name) ? recentFolder() : QFileInfo(toQt(name)).absolutePath();
  return QDir(folder).filePath(bareName(name) + "-" + toQt(last));
}

std::optional<Region> partInView(const Workbench& workbench) {
  const Description& result = workbench.document.output();
  if (!workbench.previewer.frame() || isVolume(result.grid)) return std::nullopt;
  if (!detail::shareWorld(result.grid, workbench.document.shown(Side::after).grid)) return std::nullopt;
  const Region region = visibleRegion(result, workbench.previewer.frame()->request.slices.front().camera);
  return region.empty() || region == result.whole() ? std::nullopt : std::optional(region);
}

}  // namespace

ExportDialog::ExportDialog(Workbench& workbench, QWidget* parent)
    : FormDialog(parent, "Export", "Export"),
      workbench_(workbench),
      names_(workbench.document.work().workspace.inputs),
      inputs_(workbench.document.inputs()),
      recipe_(workbench.document.shownRecipe()),
      result_(workbench.document.output()),
      visible_(partInView(workbench)),
      formats_(formatsFor(result_)),
      filesInUse_(workbench.document.filesInUse()),
      path_(addPathRow("File",
                       [this] {
                         browseForOutput(this, "Export", path_->text(), filtersFor(formats_),
                                         [this](const auto& path) { path_->setText(path); });
                       })),
      format_(new ChoiceBox("Format")),
      type_(new ChoiceBox("Type")),
      onlyVisible_(new QCheckBox("Only the area in view")),
      withLabels_(new QCheckBox("The labels too, in a file beside it")),
      copy_(buttons()->addButton("Copy as command", QDialogButtonBox::ResetRole)),
      size_(makeLabel({}, "muted")),
      warning_(makeNote("warning")) {
  for (const FileFormat& format : formats_) format_->addItem(toQt(format.name + " (" + format.extensions[0] + ")"));
  format_->setPlaceholderText("Not one that suits this data");
  type_->addItem("As computed (" + toQt(toText(result_.encoding.type)) + ")");
  for (const ValueType type : offeredTypes) type_->addItem(toQt(toText(type)));
  withLabels_->setChecked(inputs_.labels.has_value());
  form()->addRow("Format", format_);
  form()->addRow("Type", type_);
  form()->addRow("", onlyVisible_);
  form()->addRow("", withLabels_);
  form()->addRow("Size", size_);
  form()->addRow(warning_);
  form()->setRowVisible(onlyVisible_, visible_.has_value());
  form()->setRowVisible(withLabels_, inputs_.labels.has_value());

  connect(copy_, &QPushButton::clicked, this, &ExportDialog::copyCommand);
  connect(path_, &QLineEdit::textChanged, this, &ExportDialog::refresh);
  connect(type_, &QComboBox::activated, this, &ExportDialog::refresh);
  connect(onlyVisible_, &QCheckBox::toggled, this, &ExportDialog::refresh);
  connect(withLabels_, &QCheckBox::toggled, this, &ExportDialog::refresh);
  connect(format_, &QComboBox::activated, this,
          [this](int index) { path_->setText(stemOfPath() + toQt(formats_[index].extensions.front())); });
  const QString stem = suggestedStem(names_.image, recipe_);
  path_->setText(stem + toQt(formats_.front().extensions.front()));
  path_->setFocus();
  const int nameStart = stem.lastIndexOf('/') + 1;
  path_->setSelection(nameStart, stem.size() - nameStart);
}

QString ExportDialog::stemOfPath() const {
  QString path = path_->text().trimmed();
  for (const FileFormat& format : formats_) {
    for (const std::string& extension : format.extensions) {
      if (path.endsWith(toQt(extension), Qt::CaseInsensitive)) return path.chopped(std::ssize(extension));
    }
  }
  return path;
}

Output ExportDialog::output() const {
  const QString path = path_->text().trimmed(), stem = stemOfPath();
  Output output{.recipe = recipe_, .path = toPath(path)};
  if (type_->currentIndex() > 0) output.type = offeredTypes[type_->currentIndex() - 1];
  if (onlyVisible_->isChecked()) output.region = visible_;
  if (withLabels_->isChecked()) {
    // JPEG would smear one label into the next.
    const QString extension = path.mid(stem.size());
    output.labelsPath =
        toPath(stem + "-labels" + (extension.startsWith(".jp", Qt::CaseInsensitive) ? ".png" : extension));
  }
  return output;
}

void ExportDialog::refresh() {
  const Output chosen = output();
  const std::string extension = path_->text().trimmed().mid(stemOfPath().size()).toLower().toStdString();
  const auto format = std::ranges::find_if(
      formats_, [&](const FileFormat& candidate) { return std::ranges::count(candidate.extensions, extension) > 0; });
  format_->setCurrentIndex(format == formats_.end() ? -1 : static_cast<int>(format - formats_.begin()));

  Description written = result_.cropped(chosen.region.value_or(result_.whole()));
  written.encoding.type = chosen.type.value_or(written.encoding.type);
  const double bytes = static_cast<double>(written.whole().cells()) * written.cellBytes();
  size_->setText(sizeText(written) + ";  " + bytesText(bytes) + " before compression");

  QStringList warnings;
  bool isRefused = false;
  for (const auto& output : {chosen.path, chosen.labelsPath}) {
    for (const std::filesystem::path& path : filesWrittenFor(output)) {
      if (!QFileInfo(toQt(path)).isFile()) continue;
      const bool isInput = isProtected(path, {.protectedFiles = filesInUse_});
      warnings << shortName(path) +
                      (isInput ? " is an input, and is never replaced." : " exists and will be replaced.");
      isRefused |= isInput;
    }
  }
  replaces_ = !warnings.isEmpty() && !isRefused;
  if (workbench_.document.view().lastStep)
    warnings << "The steps after the marked one are left out, as in the picture.";
  if (const std::string& layer = workbench_.document.shownLayers().after; !layer.empty())
    warnings << "The view shows the layer " + toQt(layer) + ", but this writes the result of the steps.";
  setNote(warning_, warnings.join('\n'));
  copy_->setEnabled(!chosen.region);
  goButton()->setText(replaces_ ? "Replace" : "Export");
  goButton()->setEnabled(!isRefused && !path_->text().trimmed().isEmpty());
}

void ExportDialog::copyCommand() {
  Output chosen = output();
  for (auto* path : {&chosen.path, &chosen.labelsPath}) {
    if (!path->empty()) *path = std::filesystem::absolute(*path);
  }
  InputNames names = names_;
  names.layers = detail::filesReadBy(recipe_, names.layers);
  QGuiApplication::clipboard()->setText(toQt(applyCommand(names, chosen)));
  workbench_.notices.tell("Copied the command.");
}

void ExportDialog::accept() {
  const Output chosen = output();
  const WriteOptions options{.overwrite = replaces_,
                             .protectedFiles = workbench_.document.filesInUse(),
                             .layout = names_.options.layout,
                             .memoryBytes = workbench_.jobs.memoryBytes()};
  try {
    checkFormat(chosen.path);
    checkWritable(chosen.path, options);
  } catch (const Error& error) {
    return setNote(warning_, sentence(error));
  }

  Notices& notices = workbench_.notices;
  const auto work = [&notices, inputs = inputs_, chosen, options](Engine& engine, const Job& job) -> Reply {
    const ExportReport report = exportOutputs(engine, inputs, {chosen}, options, job);
    return [&notices, name = shortName(chosen.path), warnings = report.warnings] {
      if (warnings.empty()) return notices.tell("Exported " + name + ".");
      notices.warn("Exported " + name + ". " + sentences(warnings.messages()));
    };
  };
  workbench_.jobs.compute("Exporting " + shortName(chosen.path), &notices, work);
  FormDialog::accept();
}

}  // namespace diptych
