#include "ui/steps/layer_picker.h"

#include <algorithm>

#include "ui/controls/choice_box.h"
#include "ui/controls/widgets.h"
#include "ui/steps/layer_choices.h"
#include "ui/steps/row_widths.h"

namespace diptych {

using detail::LayerChoice;

LayerPicker::LayerPicker(const QString& title, QString nothing, bool takesSeveral)
    : nothing_(std::move(nothing)), takesSeveral_(takesSeveral), label_(makeLabel(title)) {
  label_->setFixedWidth(row::labelWidth);
  makeColumn(this, 4);
  addBox();
}

void LayerPicker::addBox() {
  const QString name = label_->text() + (boxes_.empty() ? "" : QString(" %1").arg(boxes_.size() + 1));
  ChoiceBox* box = boxes_.emplace_back(new ChoiceBox(name));
  connect(box, &QComboBox::activated, this, &LayerPicker::announce);
  auto* line = new QWidget;
  QHBoxLayout* parts = makeRow(line, row::spacing);
  parts->setContentsMargins(boxes_.size() == 1 ? 0 : row::labelWidth + row::spacing, 0, row::menuWidth + row::spacing,
                            0);
  if (boxes_.size() == 1) parts->addWidget(label_);
  parts->addWidget(box, 1);
  layout()->addWidget(line);
}

void LayerPicker::showLayers(const std::vector<std::string>& names, std::vector<LayerChoice> choices,
                             const Recipe& recipe) {
  choices_ = std::move(choices);
  for (const std::string& name : names) {
    if (std::ranges::count(choices_, name, &LayerChoice::name) == 0) choices_.push_back({name});
  }
  std::vector<ChoiceBox::Choice> entries{{nothing_}};
  for (const LayerChoice& choice : choices_) entries.push_back({titleOf(choice, recipe)});

  const std::size_t count = takesSeveral_ ? names.size() + 1 : 1;
  while (boxes_.size() < count) addBox();
  for (std::size_t i = 0; i < boxes_.size(); ++i) {
    const bool isSet = i < names.size() && !names[i].empty();
    entries.front().text = i > 0 && !isSet ? "Add another…" : nothing_;
    boxes_[i]->setChoices(entries);
    boxes_[i]->setCurrentIndex(
        isSet ? static_cast<int>(std::ranges::find(choices_, names[i], &LayerChoice::name) - choices_.begin()) + 1 : 0);
    boxes_[i]->parentWidget()->setVisible(i < count);
  }
  restyle(label_, "tone", names.empty() ? "muted" : "");
}

void LayerPicker::announce() {
  std::vector<LayerChoice> layers;
  for (const ChoiceBox* box : boxes_) {
    if (box->currentIndex() > 0) layers.push_back(choices_[box->currentIndex() - 1]);
  }
  Q_EMIT picked(layers);
}

}  // namespace diptych
