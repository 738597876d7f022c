#include "ui/panels/view_bar.h"

#include <QTimer>
#include <algorithm>

#include "core/view/composite.h"
#include "ui/controls/choice_box.h"
#include "ui/controls/value_slider.h"
#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/views/solid_view.h"

namespace diptych {
namespace {

QString frameText(const Description& data, std::int64_t frame) {
  const QString number = QString("%1 of %2").arg(frame + 1).arg(data.frames);
  const std::vector<double>& z = data.frameZMillimetres;
  if (!z.empty() && z.front() != z.back()) return number + ", z " + numberText(z[frame]) + " mm";
  return data.frameSeconds.empty() ? number : number + ", " + numberText(data.frameSeconds[frame]) + " s";
}

QString wavelengthText(const Description& data, std::int64_t wavelength) {
  if (data.wavelengthsNanometres.empty()) return QString("%1 of %2").arg(wavelength + 1).arg(data.wavelengths);
  return numberText(data.wavelengthsNanometres[wavelength]) + " nm";
}

/// Sets a label's text, and never lets it shrink: the slider beside it would move under the mouse.
void setSteadyText(QLabel* label, const QString& text) {
  label->setText(text);
  label->setMinimumWidth(std::max(label->minimumWidth(), label->sizeHint().width() + 4));
}

}  // namespace

ViewBar::ViewBar(Workbench& workbench) : workbench_(workbench) {
  makeRow(this, 22)->setContentsMargins(12, 5, 12, 5);
  const Document& document = workbench.document;
  for (const Side side : bothSides) addLayerPicker(side);
  addPlayer("Frame", &ViewSettings::frame, &Description::frames, frameText);
  addPlayer("Wavelength", &ViewSettings::wavelength, &Description::wavelengths, wavelengthText);
  addChannelPicker();
  addAmount(
      "Exaggeration", &ViewSettings::exaggeration, {0.5, 10}, [](double factor) { return numberText(factor, 3) + "×"; },
      [&document] {
        return document.input().kind == Kind::elevation && document.view().soloPane == SolidView::paneName;
      });
  static_cast<QBoxLayout*>(layout())->addStretch();
  connect(&document, &Document::changed, this, &ViewBar::refresh);
}

void ViewBar::addGroup(const QString& title, const std::vector<QWidget*>& widgets,
                       const std::function<bool()>& refresh) {
  auto* group = new QWidget;
  QHBoxLayout* row = makeRow(group);
  row->addWidget(makeLabel(title, "muted"));
  for (QWidget* widget : widgets) row->addWidget(widget);
  group->setMaximumWidth(380);
  static_cast<QBoxLayout*>(layout())->addWidget(group, group->findChild<ValueSlider*>() != nullptr ? 1 : 0);
  group->hide();  // All of them together would widen the window.
  groups_.emplace_back(group, refresh);
}

void ViewBar::addPlayer(const QString& title, Position position, std::int64_t Description::* count,
                        const std::function<QString(const Description&, std::int64_t)>& describe) {
  Document& document = workbench_.document;
  const auto longer = [&document, count]() -> const Description& {
    const Description &before = document.shown(Side::before), &after = document.shown(Side::after);
    return after.*count >= before.*count ? after : before;
  };
  auto* slider = new ValueSlider(title, {});
  connect(slider, &ValueSlider::draggingChanged, &document, &Document::setDragging);
  connect(slider, &ValueSlider::moved, this, [&document, position](Interval value) {
    document.changeView([&](ViewSettings& view) { view.*position = std::lround(value.low); });
  });

  QToolButton* play = makeIconButton("play", "Play the " + title.toLower() + "s");
  play->setCheckable(true);
  auto* clock = new QTimer(this);
  connect(&document, &Document::inputsChanged, play, [play] { play->setChecked(false); });
  connect(play, &QToolButton::toggled, clock, [play, clock](bool playing) {
    play->setIcon(icon(playing ? "pause" : "play"));
    playing ? clock->start(std::chrono::milliseconds(120)) : clock->stop();
  });
  // It waits for each picture, so that none is skipped.
  connect(clock, &QTimer::timeout, this, [=, this, &document] {
    if (!workbench_.previewer.isCurrent()) return;
    document.changeView([&](ViewSettings& view) { view.*position = (view.*position + 1) % longer().*count; });
  });

  QLabel* text = makeLabel();
  addGroup(title, {play, slider, text}, [=, &document] {
    const std::int64_t last = longer().*count - 1, now = std::min(document.view().*position, last);
    slider->setScale({.span = {0, static_cast<double>(last)}, .whole = true});
    slider->setValue(Interval{static_cast<double>(now), static_cast<double>(now)});
    setSteadyText(text, describe(longer(), now));
    for (QWidget* control : std::initializer_list<QWidget*>{play, slider}) control->setVisible(last > 0);
    return last > 0 || (count == &Description::wavelengths && !longer().wavelengthsNanometres.empty());
  });
}

void ViewBar::addLayerPicker(Side side) {
  Document& document = workbench_.document;
  const bool isBefore = side == Side::before;
  auto* box = new ChoiceBox(isBefore ? "Layer before" : "Layer after");
  box->setMinimumContentsLength(9);
  box->setMinimumWidth(60);
  connect(box, &QComboBox::activated, this, [&document, box, side](int index) {
    document.showLayer(side, box->itemData(index).toString().toStdString());
  });
  addGroup(isBefore ? "Compare" : "with", {box}, [&document, box, side, isBefore] {
    std::vector<ChoiceBox::Choice> choices{{isBefore ? inputLayer : "Result", ""}};
    bool hasOthers = false;
    for (const LayerOutline& layer : document.showableLayers()) {
      if (!isBefore || layer.name != inputLayer) choices.push_back({toQt(layer.name), toQt(layer.name)});
      hasOthers |= layer.name != inputLayer && layer.name != labelsLayer;
    }
    box->setChoices(choices);
    box->setCurrentIndex(box->findData(toQt(document.shownLayers()[side])));
    return hasOthers || document.shownLayers() != BySide<std::string>{};
  });
}

void ViewBar::addChannelPicker() {
  Document& document = workbench_.document;
  auto* box = new ChoiceBox("Channel");
  box->setMinimumContentsLength(9);
  connect(box, &QComboBox::activated, this, [&document, box] {
    document.changeView([box](ViewSettings& view) { view.channel = box->currentData().toInt(); });
  });
  addGroup("Channel", {box}, [&document, box] {
    const Description &before = document.shown(Side::before), &after = document.shown(Side::after);
    const Description& richer = after.channels > before.channels ? after : before;
    const bool colour = isColour(richer);
    std::vector<ChoiceBox::Choice> choices;
    if (colour && !detail::isComposite(richer, allColours)) choices.push_back({"Colour", allColours});
    if (detail::canBeComposite(richer)) choices.push_back({"Composite", detail::everyChannel});
    for (int c = 0; c < richer.channels; ++c) {
      const QString name = toQt(detail::channelTitle(richer, c));
      choices.push_back(
          {richer.channelNames.empty() ? sentence(name.toStdString()) : QString("%1: %2").arg(c).arg(name), c});
    }
    box->setChoices(choices);
    const int wanted = document.view().channel;
    box->setCurrentIndex(
        box->findData(detail::isComposite(richer, wanted) ? detail::everyChannel : shownChannel(richer, wanted)));
    // A step that paints a map in colour should not make a bar appear.
    return before.channels > 1 || (richer.channels > 1 && !colour);
  });
}

void ViewBar::addAmount(const QString& title, double ViewSettings::* amount, Interval span,
                        const std::function<QString(double)>& describe, const std::function<bool()>& applies) {
  Document& document = workbench_.document;
  auto* slider = new ValueSlider(title, {.span = span, .logarithmic = span.low > 0});
  connect(slider, &ValueSlider::draggingChanged, &document, &Document::setDragging);
  connect(slider, &ValueSlider::moved, this, [&document, amount](Interval value) {
    document.changeView([&](ViewSettings& view) { view.*amount = value.low; });
  });
  QLabel* text = makeLabel();
  addGroup(title, {slider, text}, [=, &document] {
    slider->setValue(Interval{document.view().*amount, document.view().*amount});
    setSteadyText(text, describe(document.view().*amount));
    return applies();
  });
}

void ViewBar::refresh() {
  bool any = false;
  for (const auto& [group, refreshGroup] : groups_) {
    group->setVisible(refreshGroup());
    any |= !group->isHidden();
  }
  setVisible(any);
}

}  // namespace diptych
