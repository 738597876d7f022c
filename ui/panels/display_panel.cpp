#include "ui/panels/display_panel.h"

#include <QMenu>
#include <QTabBar>
#include <cmath>

#include "core/data/colour_map.h"
#include "core/data/file_windows.h"
#include "core/data/inverted_maps.h"
#include "core/data/microscopic.h"
#include "core/data/text.h"
#include "core/view/composite.h"
#include "ui/controls/choice_box.h"
#include "ui/controls/value_field.h"
#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/panels/histogram_view.h"
#include "ui/style/short_number.h"
#include "ui/style/swatches.h"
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

constexpr std::array<std::pair<const char*, QRgb>, 8> channelColours{{{"Green", 0x00ff00},
                                                                      {"Magenta", 0xff00ff},
                                                                      {"Cyan", 0x00ffff},
                                                                      {"Yellow", 0xffff00},
                                                                      {"Red", 0xff0000},
                                                                      {"Blue", 0x2050ff},
                                                                      {"Orange", 0xff9000},
                                                                      {"White", 0xffffff}}};

}  // namespace

DisplayPanel::DisplayPanel(Workbench& workbench)
    : workbench_(workbench),
      sidePicker_(new QWidget),
      channels_(new QTabBar),
      histogram_(new HistogramView),
      numbers_(makeLabel({}, "muted")),
      colourMap_(new ChoiceBox("Colour map")),
      low_(new ValueField("Lowest shown", ValueField::Content::number)),
      high_(new ValueField("Highest shown", ValueField::Content::number)) {
  numbers_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  numbers_->setToolTip("Of a sample of what is in view");
  channels_->setAccessibleName("Channels");
  channels_->setProperty("small", true);
  channels_->setIconSize({11, 11});
  channels_->setElideMode(Qt::ElideRight);
  channels_->setExpanding(false);
  makeSidePicker();
  QVBoxLayout* column = makeColumn(this);
  column->addWidget(channels_);
  column->addWidget(histogram_);
  column->addWidget(numbers_);
  column->addLayout(makeRangeRow());
  channels_->hide();

  connect(channels_, &QTabBar::currentChanged, this, &DisplayPanel::refresh);
  connect(histogram_, &HistogramView::draggingChanged, &workbench.document, &Document::setDragging);
  connect(histogram_, &HistogramView::rangeMoved, this, &DisplayPanel::setRange);
  connect(&workbench.previewer, &Previewer::frameChanged, this, &DisplayPanel::refresh);
}

void DisplayPanel::makeSidePicker() {
  QHBoxLayout* row = makeRow(sidePicker_, 2);
  link_ = makeIconButton("link", "Link the contrast");
  link_->setToolTip("Both sides share one colour map and range. Switch it off for scans of different kinds.");
  link_->setCheckable(true);
  link_->hide();
  connect(link_, &QToolButton::clicked, this,
          [this](bool on) { workbench_.document.changeView([on](ViewSettings& view) { view.linked = on; }); });
  row->addWidget(link_);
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
}

QLayout* DisplayPanel::makeRangeRow() {
  colourMap_->setIconSize({30, 10});
  colourMap_->setPlaceholderText("Own colours");
  connect(colourMap_, &QComboBox::activated, this, [this] { chooseColours(colourMap_->currentData()); });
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
  const std::optional<Legend> shown = legend();
  if (!shown) return;
  const auto offer = [&](const QString& title, Interval range) {
    menu->addAction(title, this, [this, range] { setRange(range); })->setEnabled(range.high > range.low);
  };
  menu->addAction("Automatic", this, [this] {
    setRange(std::nullopt);
    workbench_.previewer.releaseContrast();
  });
  offer("Stretch what is in view", shown->histogram.bulk);
  offer("Lowest to highest in view", shown->histogram.extent);
  if (shown->colouring.method == Colouring::Method::colourMap) {
    const std::string map = shown->colouring.colourMap;
    QAction* invert = menu->addAction("Invert the colours", this, [this, map] {
      editLook([&](Look& look) { look.colourMap = detail::invertedName(map); });
    });
    invert->setCheckable(true);
    invert->setChecked(detail::isInverted(map));
  }
  menu->addSeparator();
  for (const auto& [range, title] : detail::windowsOf(shown->description)) {
    offer(QString("The file's %1, %2 to %3")
              .arg(title.empty() ? "window" : toQt(title).replace('&', "&&"), numberText(range.low),
                   numberText(range.high)),
          range);
  }
  if (shown->description.grid.space != Space::patient || detail::isMicroscopic(shown->description.grid)) return;
  for (const auto& [title, level, width] : ctWindows) offer(title, {level - width / 2, level + width / 2});
}

std::optional<Legend> DisplayPanel::legend() const {
  const auto& frame = workbench_.previewer.frame();
  if (!frame) return std::nullopt;
  Legend legend = frame->legends[side_];
  Colouring& colouring = legend.colouring;
  if (colouring.method != Colouring::Method::composite) return legend;
  colouring.channel = std::clamp<int>(channels_->currentIndex(), 0, static_cast<int>(colouring.channels.size()) - 1);
  colouring.range = colouring.channels[colouring.channel].range.value_or(colouring.range);
  legend.histogram = legend.channelHistograms[colouring.channel];
  return legend;
}

void DisplayPanel::refresh() {
  const std::shared_ptr<const Frame>& frame = workbench_.previewer.frame();
  if (frame) refreshSidePicker(*frame);
  const std::optional<Legend> shown = legend();
  const bool adjustable = shown && shown->colouring.method != Colouring::Method::labels;
  for (QWidget* control : std::initializer_list<QWidget*>{histogram_, numbers_, colourMap_, low_, high_, contrast_}) {
    control->setEnabled(adjustable);
  }
  if (!shown) {
    histogram_->setLegend({}, std::nullopt);
    numbers_->clear();
    for (ValueField* field : {low_, high_}) field->setValue({});
    return;
  }
  refreshChannels(*shown);
  refreshColours(shown->colouring);
  const bool hasTwin = shareLook(frame->legends) && frame->request.compare != Compare::result && channels_->isHidden();
  const Histogram& other = frame->legends[side_ == Side::after ? Side::before : Side::after].histogram;
  histogram_->setLegend(*shown, hasTwin ? std::optional(other) : std::nullopt);
  numbers_->setText(numbersText(shown->histogram));
  low_->setValue(shortNumberText(shown->colouring.range.low, 4));
  high_->setValue(shortNumberText(shown->colouring.range.high, 4));
}

void DisplayPanel::refreshChannels(const Legend& legend) {
  const std::vector<ChannelLook>& channels = legend.colouring.channels;
  const QSignalBlocker quiet(channels_);
  channels_->setVisible(!channels.empty());
  while (channels_->count() > std::ssize(channels)) channels_->removeTab(channels_->count() - 1);
  for (int c = 0; c < std::ssize(channels); ++c) {
    if (c == channels_->count()) channels_->addTab({});
    channels_->setTabText(c, toQt(detail::channelTitle(legend.description, c)).replace('&', "&&"));
    channels_->setTabIcon(c, swatchOf(toColour(channels[c].colour), channels[c].shown));
  }
}

void DisplayPanel::refreshColours(const Colouring& colouring) {
  const bool isComposite = colouring.method == Colouring::Method::composite;
  const bool isInverted = detail::isInverted(colouring.colourMap);
  std::vector<ChoiceBox::Choice> choices;
  if (isComposite) {
    for (const auto& [title, colour] : channelColours) choices.push_back({title, QColor(colour)});
    choices.push_back({"Hidden", QColor()});
  } else {
    for (const ColourMap& map : colourMaps())
      choices.push_back({toQt(map.title), toQt(isInverted ? detail::invertedName(map.name) : map.name)});
  }
  colourMap_->setChoices(choices);
  for (int i = 0; i < colourMap_->count() && colourMap_->itemIcon(i).isNull(); ++i) {
    const QVariant& choice = choices[i].data;
    colourMap_->setItemIcon(i, isComposite
                                   ? swatchOf(choice.value<QColor>(), choice.value<QColor>().isValid())
                                   : QPixmap::fromImage(colourStrip(choice.toString().toStdString()).scaled(90, 30)));
  }
  QVariant current = colouring.method == Colouring::Method::colourMap ? toQt(colouring.colourMap) : QVariant();
  if (isComposite) {
    const ChannelLook& channel = colouring.channels[colouring.channel];
    current = channel.shown ? toColour(channel.colour) : QColor();
  }
  colourMap_->setEnabled(current.isValid());
  colourMap_->setCurrentIndex(colourMap_->findData(current));
}

void DisplayPanel::refreshSidePicker(const Frame& frame) {
  constexpr int widestTitle = 60;
  const BySide<std::string>& layers = frame.request.layers;
  // The image under labels is coloured as before is.
  const bool isOverImage = frame.legends.after.colouring.method == Colouring::Method::labels;
  if (frame.request.compare == Compare::result) side_ = isOverImage ? Side::before : Side::after;
  for (const Side side : bothSides) {
    sideButtons_[side]->setText(fontMetrics().elidedText(sideTitle(layers, side), Qt::ElideMiddle, widestTitle));
    sideButtons_[side]->setChecked(side == side_);
    sideButtons_[side]->setVisible(frame.request.compare != Compare::result);
  }
  link_->setChecked(frame.request.linked);
  const Description &before = frame.legends.before.description, &after = frame.legends.after.description;
  link_->setVisible(layers != BySide<std::string>{} && subjectOf(before) == subjectOf(after) &&
                    isColour(before) == isColour(after));
}

void DisplayPanel::editLook(const std::function<void(Look&)>& change) {
  const std::optional<Legend> shown = legend();
  if (!shown) return;
  workbench_.document.edit([&](Edits& edits) {
    change(edits.looks[shown->subject]);
    std::erase_if(edits.looks, [](const auto& look) { return look.second == Look{}; });
  });
}

void DisplayPanel::editChannel(const std::function<void(ChannelLook&)>& change) {
  const std::optional<Legend> shown = legend();
  if (!shown) return;
  editLook([&, channel = shown->colouring.channel](Look& look) {
    change(look.channels[channel] = detail::channelLookOf(shown->description, look, channel));
  });
}

void DisplayPanel::setRange(std::optional<Interval> range) {
  if (channels_->isHidden()) return editLook([&](Look& look) { look.range = range; });
  editChannel([&](ChannelLook& channel) { channel.range = range; });
}

void DisplayPanel::chooseColours(const QVariant& choice) {
  if (channels_->isHidden()) return editLook([&](Look& look) { look.colourMap = choice.toString().toStdString(); });
  editChannel([colour = choice.value<QColor>()](ChannelLook& channel) {
    channel.shown = colour.isValid();
    if (channel.shown) channel.colour = toPixel(colour);
  });
}

void DisplayPanel::enterEnd(double Interval::* end, const std::string& text) {
  const std::optional<Legend> shown = legend();
  if (!shown) return;
  Interval range = shown->colouring.range;
  range.*end = toNumber(text).value_or(NAN);
  if (!(range.high > range.low) || !std::isfinite(range.high - range.low)) {
    return workbench_.notices.fail("The range of the colours takes two numbers, the lower one first.");
  }
  setRange(range);
}

}  // namespace diptych
