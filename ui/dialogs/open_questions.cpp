#include "ui/dialogs/open_questions.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QIntValidator>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>

#include "core/data/text.h"
#include "core/workspace/workspace.h"
#include "ui/controls/choice_box.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

std::optional<double> numberIn(const QLineEdit* field) {
  return toNumber(field->text().trimmed().replace(',', '.').toStdString());
}

QCheckBox* addSwitch(FormDialog* dialog, const QString& text, bool on, bool applies) {
  auto* box = new QCheckBox(text);
  box->setChecked(on);
  dialog->form()->addRow("", box);
  dialog->form()->setRowVisible(box, applies);
  return box;
}

}  // namespace

void askHowToOpen(QWidget* parent, const InputNames& names, const OpenWith& open, About about) {
  const bool isInput = about == About::input;
  const OpenOptions& old = names.options;
  const QString name = shortName(names.image), lowerName = name.toLower();
  auto* dialog = new FormDialog(parent, "Open " + name + " as", "Open");
  auto* kind = new ChoiceBox("Kind");
  kind->addItem("As the file says");
  for (const Kind each : {Kind::picture, Kind::volume, Kind::labels, Kind::elevation})
    kind->addItem(titleOf(toText(each)));
  kind->setCurrentIndex(old.kind ? static_cast<int>(*old.kind) + 1 : 0);
  dialog->form()->addRow("Kind", kind);
  QLineEdit* crs = dialog->addTextRow("CRS", "As the file says, or such as EPSG:4326");
  crs->setText(toQt(old.crs));
  QLineEdit* nodata = dialog->addTextRow("Nodata", "As the file says");
  if (old.nodata) nodata->setText(toQt(toText(*old.nodata)));

  QLineEdit* variable = dialog->addTextRow("Array", "The largest, or one by its name");
  variable->setText(toQt(old.variable));
  dialog->form()->setRowVisible(variable, lowerName.contains(QRegularExpression(R"(\.(mat|h5|hdf5)$)")));
  QLineEdit* band = dialog->addTextRow("Band", "All, or one counted from 1");
  band->setValidator(new QIntValidator(1, 1 << 16, band));
  if (old.band > 0) band->setText(QString::number(old.band));
  QLineEdit* attribute = dialog->addTextRow("Labels from", "An attribute; else each polygon has its own");
  attribute->setText(toQt(old.field));
  dialog->form()->setRowVisible(attribute, lowerName.contains(QRegularExpression(R"(\.(gpkg|geojson|shp|zip)$)")));
  auto* colours = new ChoiceBox("Colours");
  colours->addItems({"Are colours", "Are heights, as Terrain-RGB", "Are heights, as Terrarium"});
  colours->setCurrentIndex(static_cast<int>(old.heightColours));
  dialog->form()->addRow("Colours", colours);
  dialog->form()->setRowVisible(colours,
                                lowerName.contains(QRegularExpression(R"(\.(png|webp|tiff?|vrt|gpkg)$|^[^.]*$)")));
  QCheckBox* channelsFirst =
      addSwitch(dialog, "The channels come first", old.layout == Layout::channelsFirst, lowerName.endsWith(".npy"));
  QCheckBox* asStored = addSwitch(dialog, "Do not turn it upright", old.ignoreExif,
                                  lowerName.contains(".jp") || lowerName.contains(".tif"));
  QCheckBox* joined =
      addSwitch(dialog, "With _0001 and the rest as channels", old.joinChannels, isInput && name.contains("_0000."));

  QObject::connect(nodata, &QLineEdit::textChanged, dialog,
                   [=] { dialog->goButton()->setEnabled(nodata->text().isEmpty() || numberIn(nodata)); });
  QObject::connect(dialog, &QDialog::accepted, parent, [=] {
    InputNames chosen = names;
    OpenOptions& options = chosen.options;
    options.kind = kind->currentIndex() > 0 ? std::optional(static_cast<Kind>(kind->currentIndex() - 1)) : std::nullopt;
    options.crs = crs->text().trimmed().toStdString();
    options.nodata = numberIn(nodata);
    options.variable = variable->text().trimmed().toStdString();
    options.layout = channelsFirst->isChecked() ? Layout::channelsFirst : Layout::channelsLast;
    options.field = attribute->text().trimmed().toStdString();
    options.band = band->text().toInt();
    options.heightColours = static_cast<HeightColours>(colours->currentIndex());
    options.ignoreExif = asStored->isChecked();
    options.joinChannels = joined->isChecked();
    open(chosen);
  });
  dialog->open();
}

void askWhichSeries(QWidget* parent, const InputNames& names, const std::vector<SeriesChoice>& choices,
                    const OpenWith& open, const std::function<void()>& browse) {
  FormDialog* dialog = ask(parent, "Choose a series", shortName(names.image) + " holds several series.", "Open");
  auto* series = new ChoiceBox("Series");
  for (const SeriesChoice& choice : choices) series->addItem(toQt(choice.title));
  dialog->form()->addRow("Series", series);
  QObject::connect(dialog, &QDialog::accepted, parent, [=] {
    InputNames chosen = names;
    chosen.options.series = choices[series->currentIndex()].id;
    open(chosen);
  });
  if (!browse) return;
  QObject::connect(dialog->buttons()->addButton("Show all one by one", QDialogButtonBox::ResetRole),
                   &QPushButton::clicked, parent, [=] {
                     dialog->reject();
                     browse();
                   });
}

}  // namespace diptych
