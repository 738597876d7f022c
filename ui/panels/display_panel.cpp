#include "ui/panels/display_panel.h"

#include <QMenu>
#include <cmath>

#include "core/data/colour_map.h"
#include "core/data/text.h"
#include "ui/controls/choice_box.h"
#include "ui/controls/value_field.h"
#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/panels/histogram_view.h"
#include "ui/style/short_number.h"
#include "ui/views/captions.h"

namespace diptych {
namespace {

struct CtWindow {
  const char* title;
  double level, width;  ///< In Hounsfield units.
};

constexpr std::array<CtWindow, 5> ctWindows{{{"CT brain", 40, 80},
                                             {"CT soft tissue", 50, 400},
                                             {"CT liver", 60, 160},
                                             {"CT lung", -600, 1500},
                                             {"CT bone", 400, 1800}}};

QString numbersText(const Histogram& histogram) {
  if (histogram.count == 0) return "Nothing in view";
  return QString("%1 to %2,  mean %3,  sd %4")
      .arg(numberText(histogram.extent.low), numberText(histogram.extent.high), numberText(histogram.mean),
           numberText(histogram.deviation, 3));
}

}  // namespace

DisplayPanel::DisplayPanel(Workbench& workbench)
    : workbench_(workbench),
      histogram_(new HistogramView),
      numbers_(makeLabel({}, "muted")),
      colourMap_(new ChoiceBox("Colour map")),
      low_(new ValueField("Lowest shown", ValueField::Content::number)),
      high_(new ValueField("Highest shown", ValueField::Content::number)) {
  numbers_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  numbers_->setToolTip("Of a sample of what is in view");
  QVBoxLayout* column = makeColumn(this);
  column->setContentsMargins(12, 6, 10, 10);
  column->addLayout(makeHeader());
  column->addWidget(histogram_);
  column->addWidget(numbers_);
  column->addLayout(makeRangeRow());
  connect(histogram_, &HistogramView::draggingChanged, &workbench.document, &Document::setDragging);
  connect(histogram_, &HistogramView::rangeMoved, this,
          [this](Interval range) { editLook([&](Look& look) { look.range = range; }); });
  connect(&workbench.previewer, &Previewer::frameChanged, this, &DisplayPanel::refresh);
}

QLayout* DisplayPanel::makeHeader() {
  QHBoxLayout* row = makeRow(nullptr, 2);
  row->addWidget(makeLabel("Display", "heading"), 1);
  link_ = makeIconButton("link", "Link the contrast");
  link_->setToolTip("Both sides share one colour map and range. Switch it off for scans of different kinds.");
  link_->setCheckable(true);
  link_->hide();
  connect(link_, &QToolButton::clicked, this,
          [this](bool on) { workbench_.document.changeView([on](ViewSettings& view) { view.linked = on; }); });
  row->addWidget(link_);
  row->addSpacing(6);
  for (const Side side : bothSides) {
    QToolButton* button = sideButtons_[side] = new QToolButton;
    button->setText(sideTitle({}, side));
    button->setProperty("small", true);
    button->setCheckable(true);
    button->setAutoExclusive(true);
    button->setChecked(side == side_);
    row->addWidget(button);
    connect(button, &QToolButton::clicked, this, [this, side] {
      side_ = side;
      refresh();
    });
  }
  return row;
}

QLayout* DisplayPanel::makeRangeRow() {
  colourMap_->setIconSize({30, 10});
  for (const ColourMap& map : colourMaps()) {
    colourMap_->addItem(QPixmap::fromImage(colourStrip(map.name).scaled(90, 30)), toQt(map.title), toQt(map.name));
  }
  connect(colourMap_, &QComboBox::activated, this,
          [this](int index) { editLook([&](Look& look) { look.colourMap = colourMaps()[index].name; }); });
  connect(low_, &ValueField::entered, this, [this](const auto& text) { enterEnd(&Interval::low, text); });
  connect(high_, &ValueField::entered, this, [this](const auto& text) { enterEnd(&Interval::high, text); });

  contrast_ = makeIconButton("contrast", "Contrast");
  contrast_->setMenu(new QMenu(contrast_));
  connect(contrast_->menu(), &QMenu::aboutToShow, this, [this] { fillContrastMenu(contrast_->menu()); });

  QHBoxLayout* row = makeRow(nullptr, 4);
  row->addWidget(colourMap_, 1);
  for (ValueField* field : {low_, high_}) {
    field->setFixedWidth(70);
    row->addWidget(field);
  }
  row->addWidget(contrast_);
  return row;
}

void DisplayPanel::fillContrastMenu(QMenu* menu) {
  menu->clear();
  if (legend() == nullptr) return;
  const auto offer = [&](const QString& title, Interval range) {
    menu->addAction(title, this, [this, range] { editLook([&](Look& look) { look.range = range; }); })
        ->setEnabled(range.high > range.low);
  };
  menu->addAction("Automatic", this, [this] {
    editLook([](Look& look) { look.range.reset(); });
    workbench_.previewer.releaseContrast();
  });
  offer("Stretch what is in view", legend()->histogram.bulk);
  offer("Lowest to highest in view", legend()->histogram.extent);
  if (legend()->description.grid.space != Space::patient) return;
  menu->addSeparator();
  for (const auto& [title, level, width] : ctWindows) offer(title, {level - width / 2, level + width / 2});
}

const Legend* DisplayPanel::legend() const {
  const auto& frame = workbench_.previewer.frame();
  return frame ? &frame->legends[side_] : nullptr;
}

void DisplayPanel::refresh() {
  const Legend* shown = legend();
  const bool adjustable = shown != nullptr && shown->colouring.method != Colouring::Method::labels;
  for (QWidget* control : std::initializer_list<QWidget*>{histogram_, numbers_, colourMap_, low_, high_, contrast_}) {
    control->setEnabled(adjustable);
  }
  if (shown == nullptr) {
    histogram_->setLegend({}, std::nullopt);
    numbers_->clear();
    for (ValueField* field : {low_, high_}) field->setValue({});
    return;
  }
  const Frame& frame = *workbench_.previewer.frame();
  refreshHeader(frame);
  const Histogram& other = frame.legends[side_ == Side::after ? Side::before : Side::after].histogram;
  histogram_->setLegend(*shown, shareLook(frame.legends) ? std::optional(other) : std::nullopt);
  numbers_->setText(numbersText(shown->histogram));
  const bool mapped = shown->colouring.method == Colouring::Method::colourMap;
  colourMap_->setEnabled(mapped);
  colourMap_->setPlaceholderText("Own colours");
  colourMap_->setCurrentIndex(mapped ? colourMap_->findData(toQt(shown->colouring.colourMap)) : -1);
  low_->setValue(shortNumberText(shown->colouring.range.low, 4));
  high_->setValue(shortNumberText(shown->colouring.range.high, 4));
}

void DisplayPanel::refreshHeader(const Frame& frame) {
  constexpr int widestTitle = 90;
  const BySide<std::string>& layers = frame.request.layers;
  for (const Side side : bothSides) {
    sideButtons_[side]->setText(fontMetrics().elidedText(sideTitle(layers, side), Qt::ElideMiddle, widestTitle));
  }
  link_->setChecked(frame.request.linked);
  const Description &before = frame.legends.before.description, &after = frame.legends.after.description;
  link_->setVisible(layers != BySide<std::string>{} && subjectOf(before) == subjectOf(after) &&
                    isColour(before) == isColour(after));
}

void DisplayPanel::editLook(const std::function<void(Look&)>& change) {
  if (legend() == nullptr) return;
  workbench_.document.edit([&](Edits& edits) {
    change(edits.looks[legend()->subject]);
    std::erase_if(edits.looks, [](const auto& look) { return look.second == Look{}; });
  });
}

void DisplayPanel::enterEnd(double Interval::* end, const std::string& text) {
  if (legend() == nullptr) return;
  Interval range = legend()->colouring.range;
  range.*end = toNumber(text).value_or(NAN);
  if (!(range.high > range.low) || !std::isfinite(range.high - range.low)) {
    return workbench_.notices.fail("The range of the colours takes two numbers, the lower one first.");
  }
  editLook([&](Look& look) { look.range = range; });
}

}  // namespace diptych
