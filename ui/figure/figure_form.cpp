#include "ui/figure/figure_form.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSettings>
#include <QSpinBox>
#include <algorithm>

#include "ui/controls/choice_box.h"
#include "ui/figure/figure_setup.h"
#include "ui/model/document.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

/// In two columns.
QLayout* gridOf(const std::vector<QCheckBox*>& switches) {
  auto* grid = new QGridLayout;
  grid->setContentsMargins(0, 3, 0, 3);
  grid->setVerticalSpacing(6);
  for (int i = 0; i < std::ssize(switches); ++i) grid->addWidget(switches[i], i / 2, i % 2);
  for (const int column : {0, 1}) grid->setColumnStretch(column, 1);
  return grid;
}

}  // namespace

FigureForm::FigureForm(const Document& document, bool offersSolid, bool isZoomedIn)
    : form_(new QFormLayout(this)), title_(new QLineEdit) {
  const FigureOptions usual = completed({}, document);
  const QSettings kept;
  form_->setContentsMargins({});
  form_->setHorizontalSpacing(14);
  form_->setVerticalSpacing(8);
  title_->setAccessibleName("Title");
  title_->setPlaceholderText("None");
  connect(title_, &QLineEdit::textChanged, this, &FigureForm::changed);
  form_->addRow("Title", title_);
  addSides(document, *usual.sides);
  addViews(document, usual.views, offersSolid);
  area_ = addChoice("Area", {"What is in view", "All the data"}, isZoomedIn ? 0 : 1);
  form_->setRowVisible(area_, !document.view().framings.empty());
  addParts(document, *usual.parts);
  paper_ = addChoice("Paper", {"Light", "Dark"}, kept.value("figure/dark").toBool() ? 1 : 0);

  constexpr int least = FigureOptions::leastMillimetres, most = FigureOptions::mostMillimetres;
  width_ = addNumber("Width", " mm", least, most, kept.value("figure/width", usual.widthMillimetres).toInt());
  height_ = addNumber("Height", " mm", 0, most, 0);
  height_->setSpecialValueText("As needed");
  height_->setToolTip("In millimetres; 0 makes it as high as the pictures need");
  dpi_ = addNumber("Resolution", " dpi", FigureOptions::leastDpi, FigureOptions::mostDpi,
                   kept.value("figure/dpi", usual.dpi).toInt());
  const QStringList formats{"PDF", "SVG", "PNG"};
  format_ = addChoice("Type", formats, std::max<int>(formats.indexOf(kept.value("figure/type").toString()), 0));
}

ChoiceBox* FigureForm::addChoice(const QString& name, const QStringList& texts, int current) {
  auto* box = new ChoiceBox(name);
  box->addItems(texts);
  box->setCurrentIndex(current);
  connect(box, &QComboBox::activated, this, &FigureForm::changed);
  form_->addRow(name, box);
  return box;
}

QSpinBox* FigureForm::addNumber(const QString& name, const QString& unit, int least, int most, int value) {
  auto* box = new QSpinBox;
  box->setAccessibleName(name);
  box->setRange(least, most);
  box->setSuffix(unit);
  box->setValue(value);
  box->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
  connect(box, &QSpinBox::valueChanged, this, &FigureForm::changed);
  form_->addRow(name, box);
  return box;
}

QCheckBox* FigureForm::makeSwitch(const QString& text, bool isOn) {
  auto* box = new QCheckBox(text);
  box->setChecked(isOn);
  connect(box, &QCheckBox::toggled, this, &FigureForm::changed);
  return box;
}

void FigureForm::addSides(const Document& document, FigureSides chosen) {
  const BySide<std::string>& layers = document.shownLayers();
  QStringList texts{sideTitle(layers, Side::after), sideTitle(layers, Side::before), "Both"};
  if (canShow(document, FigureSides::compared)) texts << titleOf(toText(document.compare()));
  sides_ = addChoice("Show", texts, static_cast<int>(chosen));
}

void FigureForm::addViews(const Document& document, const std::vector<std::string>& chosen, bool offersSolid) {
  const std::vector<std::string> slices = sliceViewsOf(document);
  const bool isSolo = offersSolid && document.view().soloPane == "3d";
  std::vector<QCheckBox*> switches;
  for (const std::string& name : slices) {
    const QString text = slices.size() > 1 ? titleOf(name) : "Flat";
    switches.push_back(
        views_.emplace_back(name, makeSwitch(text, !isSolo && std::ranges::count(chosen, name) > 0)).second);
  }
  if (offersSolid) switches.push_back(views_.emplace_back("3d", makeSwitch("3D", isSolo)).second);
  form_->addRow("Views", gridOf(switches));
  form_->setRowVisible(form_->rowCount() - 1, switches.size() > 1);
}

void FigureForm::addParts(const Document& document, const FigureParts& chosen) {
  const FigureParts possible = possibleParts(document);
  std::vector<QCheckBox*> switches;
  for (const auto& [part, text] : {std::pair(&FigureParts::legend, "Legend"),
                                   {&FigureParts::scaleBar, "Scale bar"},
                                   {&FigureParts::ticks, "Coordinates"},
                                   {&FigureParts::northArrow, "North arrow"}}) {
    if (possible.*part) switches.push_back(parts_.emplace_back(part, makeSwitch(text, chosen.*part)).second);
  }
  form_->addRow("With", gridOf(switches));
}

FigureOptions FigureForm::options() const {
  FigureOptions options{.sides = static_cast<FigureSides>(sides_->currentIndex()),
                        .parts = FigureParts{},
                        .title = title_->text().trimmed().toStdString(),
                        .dark = paper_->currentIndex() == 1,
                        .allData = area_->currentIndex() == 1,
                        .widthMillimetres = static_cast<double>(width_->value()),
                        .dpi = dpi_->value()};
  if (height_->value() > 0) options.heightMillimetres = height_->value();
  for (const auto& [name, box] : views_) {
    if (box->isChecked()) options.views.push_back(name);
  }
  for (const auto& [part, box] : parts_) *options.parts.*part = box->isChecked();
  return options;
}

QString FigureForm::extension() const { return format_->currentText().toLower(); }

void FigureForm::remember() const {
  QSettings kept;
  kept.setValue("figure/dark", options().dark);
  kept.setValue("figure/width", width_->value());
  kept.setValue("figure/dpi", dpi_->value());
  kept.setValue("figure/type", format_->currentText());
}

}  // namespace diptych
