#include "ui/layers/layer_opener.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "core/workspace/layer_names.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/open_questions.h"
#include "ui/model/recent_files.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

std::string nameIn(const QLineEdit* field) { return field->text().trimmed().toStdString(); }

/// What is wrong with the first name that is not free, if any.
std::string objectionTo(const std::vector<QLineEdit*>& fields, const Recipe& recipe, LayerFiles files) {
  for (const QLineEdit* field : fields) {
    if (std::string why = detail::whyNotFree(nameIn(field), recipe, files); !why.empty()) return why;
    files[nameIn(field)] = {};
  }
  return {};
}

}  // namespace

void LayerOpener::add(const QString& path) { load({}, {path.toStdString()}); }

void LayerOpener::offer(const QStringList& paths, const std::function<void(const QString&)>& open) {
  const Document& document = workbench_.document;
  const bool isOne = paths.size() == 1;
  const QString work = shortName(document.work().name());
  auto* dialog = new FormDialog(window_, "Add or open", isOne ? "Add as layer" : "Add as layers");
  QLabel* question = makeNote("");
  setNote(question, isOne ? "Add " + shortName(paths.front().toStdString()) + " as a layer of " + work + "?"
                          : "Add these files as layers of " + work + "?");
  dialog->form()->addRow(question);

  std::vector<QLineEdit*> fields;
  LayerFiles taken = document.layerFiles();
  for (const QString& path : paths) {
    const std::string name = detail::nameForFile(path.toStdString(), document.recipe(), taken);
    taken[name] = {};
    fields.push_back(dialog->addTextRow(isOne ? "Name" : shortName(path.toStdString()).replace('&', "&&")));
    fields.back()->setText(toQt(name));
  }
  fields.front()->selectAll();
  dialog->form()->addRow("", makeLabel("Steps and formulas read a layer by its name.", "muted"));
  QLabel* error = makeNote("error");
  dialog->form()->addRow("", error);
  for (const QLineEdit* field : fields) {
    QObject::connect(field, &QLineEdit::textChanged, dialog, [=, &document] {
      const std::string why = objectionTo(fields, document.recipe(), document.layerFiles());
      setNote(error, sentence(why));
      dialog->goButton()->setEnabled(why.empty());
    });
  }

  QPushButton* openApart =
      dialog->buttons()->addButton(isOne ? "Open in a tab" : "Open in tabs", QDialogButtonBox::ActionRole);
  QObject::connect(openApart, &QPushButton::clicked, window_, [=] {
    dialog->reject();
    std::ranges::for_each(paths, open);
  });
  QObject::connect(dialog, &QDialog::accepted, window_, [=, this, input = document.inputs().image] {
    // A file that finished loading meanwhile may have come to the front.
    const std::optional<std::size_t> index = workbench_.document.indexOf(input);
    if (!index) return;
    if (index != workbench_.document.currentIndex()) workbench_.document.select(*index);
    for (int i = 0; i < paths.size(); ++i) load({nameIn(fields[i])}, {paths[i].toStdString()});
  });
  dialog->open();
}

void LayerOpener::replace(const std::string& layer, bool byFolder) {
  // A file that has only moved is opened as it was; another one as it says.
  const Work& work = workbench_.document.work();
  const OpenOptions options = work.lacks(layer) ? work.workspace.inputs.layers.at(layer).options : OpenOptions{};
  askForFiles(window_, "Layer " + toQt(layer), byFolder ? QFileDialog::Directory : QFileDialog::ExistingFile,
              byFolder ? "" : filtersFor(readableFormats()),
              [=, this](const QString& path) { load({layer, false}, {path.toStdString(), options}); });
}

void LayerOpener::reopen(const std::string& layer) {
  const LayerFile& file = workbench_.document.layerFiles().at(layer);
  askHowToOpen(
      window_, {.image = file.name, .options = file.options},
      [=, this](const InputNames& names) { load({layer, false}, {names.image, names.options}); }, About::layer);
}

void LayerOpener::load(const Target& target, LayerFile file) {
  Q_EMIT workbench_.notices.outdated();
  file.name = absoluteName(file.name);
  file.options.memoryBytes = workbench_.jobs.memoryBytes();
  const auto retry = [=, this](const InputNames& names) { load(target, {names.image, names.options}); };
  const auto work = [=, this, input = workbench_.document.inputs().image](const Job&) -> Reply {
    const auto series = file.options.series.empty() ? listSeries(file.name) : std::vector<SeriesChoice>();
    const Dataset dataset = series.size() > 1 ? Dataset{} : openDataset(file.name, file.options);
    return [=, this] {
      const std::optional<std::size_t> index = workbench_.document.indexOf(input);
      if (!index) return;
      if (index != workbench_.document.currentIndex()) workbench_.document.select(*index);
      if (dataset.source) return take(target, file, dataset);
      askWhichSeries(window_, {.image = file.name, .options = file.options}, series, retry);
    };
  };
  workbench_.jobs.load("Opening " + shortName(file.name), window_, work);
}

void LayerOpener::take(const Target& target, const LayerFile& file, const Dataset& dataset) {
  Document& document = workbench_.document;
  std::string name = target.name;
  const bool replaces = !target.isNew && document.layerFiles().contains(name);
  if (!replaces && !detail::whyNotFree(name, document.recipe(), document.layerFiles()).empty()) {
    name = detail::nameForFile(file.name, document.recipe(), document.layerFiles());
  }
  document.setLayer(name, file, dataset);
  if (!dataset.warnings.empty()) workbench_.notices.warn(sentences(dataset.warnings.messages(), About::layer));
}

}  // namespace diptych
