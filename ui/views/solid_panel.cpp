#include "ui/views/solid_panel.h"

#include <QGridLayout>
#include <QPushButton>
#include <algorithm>

#include "ui/controls/choice_box.h"
#include "ui/controls/value_slider.h"
#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"
#include "ui/views/solid_curve.h"
#include "ui/views/solid_export.h"
#include "ui/views/solid_view.h"

namespace diptych {
namespace {

using Style = SolidLook::Style;

class SolidPanel : public QWidget {
 public:
  explicit SolidPanel(Workbench& workbench) : workbench_(workbench), document_(workbench.document) {
    setObjectName("3d controls");
    setFixedHeight(84);
    QHBoxLayout* row = makeRow(this, 14);
    row->setContentsMargins(12, 7, 12, 3);
    row->addLayout(makeChoices());
    row->addWidget(curve_, 100);
    row->addStretch(1);
    row->addWidget(makeClipSliders());
    connect(curve_, &CurveEditor::draggingChanged, &document_, &Document::setDragging);
    connect(curve_, &CurveEditor::edited, this, [this](const detail::OpacityCurve& curve) {
      document_.changeView([&](ViewSettings& view) { view.solidLook.curve = curve; });
    });
    connect(&document_, &Document::changed, this, &SolidPanel::refresh);
    connect(&workbench.previewer, &Previewer::frameChanged, this, &SolidPanel::refresh);
    hide();
  }

 private:
  QLayout* makeChoices() {
    QVBoxLayout* column = makeColumn();
    for (QWidget* control : std::initializer_list<QWidget*>{style_, preset_, export_}) {
      control->setFixedWidth(168);
      column->addWidget(control);
    }
    column->addStretch();
    preset_->setPlaceholderText("Own curve");
    connect(style_, &QComboBox::activated, this, [this] {
      const auto style = static_cast<Style>(style_->currentData().toInt());
      document_.changeView([style](ViewSettings& view) { view.solidLook.style = style; });
    });
    connect(preset_, &QComboBox::activated, this, &SolidPanel::takePreset);
    connect(export_, &QPushButton::clicked, this, [this] { exportLabelSurfaces(workbench_, this); });
    return column;
  }

  QWidget* makeClipSliders() {
    auto* sliders = new QWidget;
    sliders->setFixedWidth(200);
    sliders->setToolTip("The clipping box: what lies between the two handles is kept");
    auto* grid = new QGridLayout(sliders);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(0);
    grid->setColumnStretch(1, 1);
    for (int axis = 0; axis < 3; ++axis) {
      grid->addWidget(clipNames_[axis] = makeLabel({}, "muted"), axis, 0);
      grid->addWidget(clips_[axis] = new ValueSlider(QString("Clip ") + "xyz" [axis], {}), axis, 1);
      connect(clips_[axis], &ValueSlider::draggingChanged, &document_, &Document::setDragging);
      connect(clips_[axis], &ValueSlider::moved, this, [this, axis](Interval kept) {
        document_.changeView([&](ViewSettings& view) { view.solidLook.clip[axis] = kept; });
      });
    }
    return sliders;
  }

  /// After's, unless only before is a volume of intensities.
  const Legend* legend() const {
    const auto& frame = workbench_.previewer.frame();
    if (!frame) return nullptr;
    const auto isVolumeOfValues = [](const Legend& legend) {
      return isVolume(legend.description.grid) && legend.description.kind != Kind::labels;
    };
    const auto& [before, after] = frame->legends;
    return isVolumeOfValues(before) && !isVolumeOfValues(after) ? &before : &after;
  }

  void takePreset(int index) {
    if (legend() == nullptr) return;
    const detail::OpacityPreset preset = detail::opacityPresets(*legend()).at(index);
    if (preset.range) document_.edit([&](Edits& edits) { edits.looks[legend()->subject].range = preset.range; });
    document_.changeView([&](ViewSettings& view) { view.solidLook.curve = preset.curve; });
  }

  void refresh() {
    const bool isInUse = document_.view().soloPane == SolidView::paneName && document_.hasSolids() &&
                         document_.input().kind != Kind::elevation;
    setVisible(isInUse);
    if (!isInUse) return;
    const SolidLook& look = document_.view().solidLook;
    std::vector<ChoiceBox::Choice> styles{{"Volume", static_cast<int>(Style::volume)},
                                          {"Maximum projection", static_cast<int>(Style::maximum)}};
    const Compare compare = document_.compare();
    if (hasLabelSurfaces(workbench_) && compare != Compare::difference && compare != Compare::checkerboard)
      styles.push_back({"Label surfaces", static_cast<int>(Style::labelSurfaces)});
    style_->setChoices(styles);
    style_->setCurrentIndex(std::max(style_->findData(static_cast<int>(look.style)), 0));
    const auto style = static_cast<Style>(style_->currentData().toInt());
    for (QWidget* control : std::initializer_list<QWidget*>{preset_, curve_})
      control->setVisible(style == Style::volume);
    export_->setVisible(style == Style::labelSurfaces);

    const bool isBody = axisLettersOf(document_.shown(Side::after).grid) == "LPS";
    for (int axis = 0; axis < 3; ++axis) {
      clipNames_[axis]->setText("Clip " +
                                (isBody ? QStringList{"R–L", "A–P", "I–S"} : QStringList{"x", "y", "z"})[axis]);
      clips_[axis]->setValue(look.clip[axis], true);
    }
    if (legend() != nullptr) refreshOpacity(*legend(), detail::opacityCurveOf(look, legend()->description));
  }

  void refreshOpacity(const Legend& legend, const detail::OpacityCurve& curve) {
    curve_->setCurve(curve, legend);
    std::vector<ChoiceBox::Choice> choices;
    int current = -1;
    for (const detail::OpacityPreset& preset : detail::opacityPresets(legend)) {
      if (preset.curve == curve && preset.range.value_or(legend.colouring.range) == legend.colouring.range)
        current = static_cast<int>(choices.size());
      choices.push_back({toQt(preset.title)});
    }
    preset_->setChoices(choices);
    preset_->setCurrentIndex(current);
  }

  Workbench& workbench_;
  Document& document_;
  ChoiceBox *style_ = new ChoiceBox("3D style"), *preset_ = new ChoiceBox("Opacity preset");
  QPushButton* export_ = new QPushButton("Export as STL…");
  CurveEditor* curve_ = new CurveEditor;
  std::array<QLabel*, 3> clipNames_{};
  std::array<ValueSlider*, 3> clips_{};
};

}  // namespace

QWidget* makeSolidPanel(Workbench& workbench) { return new SolidPanel(workbench); }

}  // namespace diptych
