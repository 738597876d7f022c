#include "ui/dialogs/export_dialog.h"

#include <QCheckBox>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>

#include "core/io/samples/samples.h"
#include "core/run/foreseen_losses.h"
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

constexpr const char* lastFolderProperty = "export folder";

/// Where the last export went, or else beside the input or the archive that holds it.
QString suggestedFolder(const std::string& name, const QObject* window) {
  if (const QString last = window->property(lastFolderProperty).toString(); QFileInfo(last).isDir()) return last;
  if (isSampleName(name)) return recentFolder();
  QFileInfo folder(QFileInfo(toQt(name)).absolutePath());
  while (!folder.isRoot() && (!folder.isDir() || QFileInfo::exists(folder.filePath() + "/data.mdb")))
    folder.setFile(folder.absolutePath());
  return folder.filePath();
}

/// Such as "dem-slope": the input's name and the last step's.
QString suggestedStem(const std::string& name, const Recipe& recipe) {
  std::string last = "copy";
  for (const Step& step : recipe.steps) last = step.enabled ? step.op : last;
  return bareName(name) + "-" + toQt(last);
}

std::optional<Region> partInView(const Workbench& workbench) {
  const Description& result = workbench.document.output();
  if (!workbench.previewer.frame() || isVolume(result.grid)) return std::nullopt;
  if (!detail::shareWorld(result.grid, workbench.document.shown(Side::after).grid)) return std::nullopt;
  const Region region = visibleRegion(result, workbench.previewer.frame()->request.slices.front().camera);
  return region.empty() || region == result.whole() ? std::nullopt : std::optional(region);
}

/// Nothing while the view shows something else than the result alone: another layer, a difference, or labels over it.
std::optional<detail::AsShown> lookOfResult(const Workbench& workbench) {
  const Document& document = workbench.document;
  const std::shared_ptr<const Frame>& frame = workbench.previewer.frame();
  const Description& result = document.output();
  if (!frame || frame->request.recipe != document.shownRecipe() || !frame->request.layers.after.empty() ||
      frame->request.compare == Compare::difference || result.kind == Kind::labels ||
      frame->legends.after.histogram.count == 0)
    return std::nullopt;
  return detail::AsShown{frame->legends.after.colouring, std::min(frame->request.frame, result.frames - 1),
                         std::min(frame->request.wavelength, result.wavelengths - 1)};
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
      shown_(lookOfResult(workbench)),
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
  format_->setPlaceholderText("Not one that suits this data");
  type_->addItem("As computed (" + toQt(toText(result_.encoding.type)) + ")");
  for (const ValueType type : offeredTypes) type_->addItem(toQt(toText(type)));
  if (shown_) type_->addItem("As shown, in 8-bit colours");
  listFormats();
  withLabels_->setChecked(inputs_.labels.has_value());
  form()->addRow("Format", format_);
  form()->addRow("Type", type_);
  form()->addRow("", onlyVisible_);
  form()->addRow("", withLabels_);
  form()->addRow("Size", size_);
  form()->addRow(warning_);
  form()->setRowVisible(onlyVisible_, visible_.has_value());

  connect(copy_, &QPushButton::clicked, this, &ExportDialog::copyCommand);
  connect(path_, &QLineEdit::textChanged, this, &ExportDialog::refresh);
  connect(type_, &QComboBox::activated, this, [this] {
    const QString stem = stemOfPath();
    const bool hadFormat = format_->currentIndex() >= 0;
    listFormats();
    if (hadFormat && stemOfPath() != stem) path_->setText(stem + toQt(formats_.front().extensions.front()));
    refresh();
  });
  connect(onlyVisible_, &QCheckBox::toggled, this, &ExportDialog::refresh);
  connect(withLabels_, &QCheckBox::toggled, this, &ExportDialog::refresh);
  connect(format_, &QComboBox::activated, this,
          [this](int index) { path_->setText(stemOfPath() + toQt(formats_[index].extensions.front())); });
  const QString stem =
      QDir(suggestedFolder(names_.image, parentWidget())).filePath(suggestedStem(names_.image, recipe_));
  path_->setText(stem + toQt(formats_.front().extensions.front()));
  path_->setFocus();
  const int nameStart = stem.lastIndexOf('/') + 1;
  path_->setSelection(nameStart, stem.size() - nameStart);
}

bool ExportDialog::isAsShown() const { return type_->currentIndex() > std::ssize(offeredTypes); }

Description ExportDialog::written() const { return isAsShown() ? detail::describeAsShown(result_) : result_; }

void ExportDialog::listFormats() {
  formats_ = formatsFor(written());
  format_->clear();
  for (const FileFormat& format : formats_) format_->addItem(toQt(format.name + " (" + format.extensions[0] + ")"));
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
  if (type_->currentIndex() > 0 && !isAsShown()) output.type = offeredTypes[type_->currentIndex() - 1];
  if (onlyVisible_->isChecked()) output.region = visible_;
  if (withLabels_->isChecked() && !isAsShown()) {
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

  form()->setRowVisible(withLabels_, inputs_.labels && !isAsShown());
  Description part = written();
  part = part.cropped(intersection(part.whole(), chosen.region.value_or(part.whole())));
  part.encoding.type = chosen.type.value_or(part.encoding.type);
  const double bytes = static_cast<double>(part.whole().cells()) * part.cellBytes();
  size_->setText(sizeText(part) + ";  " + bytesText(bytes) + " before compression");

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
  if (isAsShown() && (inputs_.labels || result_.contours))
    warnings << "Labels and lines are not drawn on it; a figure has them.";
  setNote(warning_, warnings.join('\n'));
  foreseeLosses(chosen, warnings);
  copy_->setEnabled(!chosen.region);
  goButton()->setText(replaces_ ? "Replace" : "Export");
  goButton()->setEnabled(!isRefused && !path_->text().trimmed().isEmpty());
}

void ExportDialog::foreseeLosses(const Output& chosen, const QStringList& warnings) {
  const auto add = [this, warnings, serial = ++serial_](const QString& losses) {
    if (serial == serial_ && !losses.isEmpty()) setNote(warning_, (QStringList(warnings) << losses).join('\n'));
  };
  // Half a name is no mistake yet.
  if (format_->currentIndex() < 0) return;
  const auto work = [add, chosen, data = written(), layout = names_.options.layout](Engine&, const Job&,
                                                                                    const Send& send) {
    send(std::bind_front(add, sentences(detail::foreseenLosses(chosen.path, data, chosen.type, {.layout = layout}))));
  };
  workbench_.jobs.ask(Channel::thumbnails, this, work, add);
}

void ExportDialog::copyCommand() {
  Output chosen = output();
  for (auto* path : {&chosen.path, &chosen.labelsPath}) {
    if (!path->empty()) *path = std::filesystem::absolute(*path);
  }
  InputNames names = names_;
  names.layers = detail::filesReadBy(recipe_, names.layers);
  QGuiApplication::clipboard()->setText(
      toQt(isAsShown() ? detail::applyCommand(names, chosen, *shown_) : applyCommand(names, chosen)));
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
    ++serial_;
    return setNote(warning_, sentence(error));
  }
  parentWidget()->setProperty(lastFolderProperty, QFileInfo(toQt(chosen.path)).absolutePath());

  Notices& notices = workbench_.notices;
  const auto work = [&notices, inputs = inputs_, chosen, options, shown = isAsShown() ? shown_ : std::nullopt](
                        Engine& engine, const Job& job) -> Reply {
    const ExportReport report = shown ? detail::exportAsShown(engine, inputs, chosen, *shown, options, job)
                                      : exportOutputs(engine, inputs, {chosen}, options, job);
    return [&notices, name = shortName(chosen.path), warnings = report.warnings] {
      if (warnings.empty()) return notices.tell("Exported " + name + ".");
      notices.warn("Exported " + name + ". " + sentences(warnings.messages()));
    };
  };
  workbench_.jobs.compute("Exporting " + shortName(chosen.path), &notices, work);
  FormDialog::accept();
}

}  // namespace diptych
