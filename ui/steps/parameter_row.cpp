#include "ui/steps/parameter_row.h"

#include <QCheckBox>
#include <QLocale>
#include <QMenu>
#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "core/steps/choice_titles.h"
#include "ui/controls/choice_box.h"
#include "ui/controls/value_field.h"
#include "ui/controls/value_slider.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/steps/row_widths.h"
#include "ui/steps/shown_units.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {
namespace {

using row::fieldWidth, row::labelWidth, row::menuWidth;

/// One value stands for every component.
std::string componentOf(const std::string& value, int component) {
  const std::vector<std::string> parts = split(value, ",");
  return parts.empty() ? "" : trimmed(parts[std::min<std::size_t>(component, parts.size() - 1)]);
}

bool isRange(const std::string& value) { return value.find("..") != std::string::npos; }

std::optional<Interval> toInterval(const std::string& component) {
  const std::vector<std::string> ends = split(join(split(component, "%"), ""), "..");
  if (ends.empty()) return std::nullopt;
  const auto low = toNumber(ends.front()), high = toNumber(ends.back());
  if (!low || !high || !std::isfinite(*low + *high)) return std::nullopt;
  return Interval{*low, *high};
}

/// "7e6" for "7000000", which leaves room for the unit.
QString compact(const std::string& component) {
  QString text = toQt(component);
  if (!text.endsWith("00000") || text.contains('.') || !toNumber(component)) return text;
  return QString::number(*toNumber(component), 'e', QLocale::FloatingPointShortest)
      .replace("e+0", "e")
      .replace("e+", "e");
}

std::string intervalText(Interval value, bool asRange) {
  const auto text = [](double number) { return QString::number(number, 'g', 10).toStdString(); };
  return asRange ? text(value.low) + ".." + text(value.high) : text(value.low);
}

}  // namespace

bool looksTheSame(const Parameter& a, const Parameter& b) {
  return a.name == b.name && a.type == b.type && a.unit == b.unit && a.initial == b.initial && a.slider == b.slider &&
         a.choices == b.choices && a.count == b.count && a.advanced == b.advanced;
}

ParameterRow::ParameterRow(Parameter parameter, QString title) : parameter_(std::move(parameter)) {
  setObjectName(toQt(parameter_.name));
  setToolTip(plainTip(toQt(parameter_.help)));
  makeColumn(this, 4);
  if (title.isEmpty()) title = parameter_.role == Role::probability ? "Probability" : titleOf(parameter_.name);
  if (componentCount() > 0) {
    for (int i = 0; i < componentCount(); ++i) {
      const QString suffix = componentCount() > 3 ? QString::number(i + 1) : QString("xyz"[i]);
      addNumber(i, componentCount() > 1 ? title + " " + suffix : title);
    }
    return;
  }
  QHBoxLayout* line = addLine(title);
  switch (parameter_.type) {
    case ParameterType::choice: line->addWidget(makeChoice(), 1); break;
    case ParameterType::boolean: line->addWidget(makeSwitch(), 1); break;
    default: addText(line);
  }
  finishLine(line, true);
}

void ParameterRow::showValue(const std::string& value, const std::string& drawn) {
  value_ = value.empty() ? parameter_.initial : value;
  drawn_ = drawn;
  for (QLabel* label : labels_) restyle(label, "tone", value_ == parameter_.initial ? "muted" : "");
  for (const auto& refresh : refreshers_) refresh();
}

int ParameterRow::componentCount() const {
  return !parameter_.isNumeric() ? 0 : parameter_.isVector() ? parameter_.count : 1;
}

QHBoxLayout* ParameterRow::addLine(const QString& label) {
  QHBoxLayout* line = makeRow(nullptr, row::spacing);
  labels_.push_back(makeLabel(fontMetrics().elidedText(label, Qt::ElideMiddle, labelWidth)));
  labels_.back()->setFixedWidth(labelWidth);
  line->addWidget(labels_.back());
  static_cast<QBoxLayout*>(layout())->addLayout(line);
  return line;
}

void ParameterRow::finishLine(QHBoxLayout* line, bool withMenu) {
  if (!withMenu) return line->addSpacing(menuWidth + line->spacing());
  QToolButton* button = makeIconButton("more", titleOf(parameter_.name) + " options");
  button->setFixedWidth(menuWidth);
  auto* menu = new QMenu(button);
  connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMenu(menu); });
  button->setMenu(menu);
  line->addWidget(button);
}

void ParameterRow::addNumber(int component, const QString& label) {
  auto* slider = new ValueSlider(label, {parameter_.slider, parameter_.logarithmic, parameter_.isWhole()});
  // Where one field stands for a whole vector, a comma separates its numbers.
  const bool takesList = parameter_.isVector() && componentCount() == 1;
  auto* field = new ValueField(label, takesList ? ValueField::Content::text : ValueField::Content::number);
  field->setAlignment(Qt::AlignRight);
  field->setFixedWidth(fieldWidth);
  field->setPlaceholderText("–");
  QHBoxLayout* line = addLine(label);
  line->addWidget(slider);
  line->addWidget(field);
  finishLine(line, component == 0);

  connect(slider, &ValueSlider::draggingChanged, this, &ParameterRow::draggingChanged);
  connect(slider, &ValueSlider::moved, this, [this, component](Interval value) {
    setComponent(component, intervalText(value, isRange(componentOf(value_, component))) + (isPercentile() ? "%" : ""));
  });
  connect(field, &ValueField::entered, this,
          [this, component](const auto& text) { setComponent(component, fromShownUnit(text, parameter_.unit)); });
  refreshers_.emplace_back([=, this] {
    // A vector that is usually one number may still have been given several.
    const bool isList = parameter_.isVector() && componentCount() == 1 && value_.find(',') != std::string::npos;
    const std::string text = isList ? value_ : componentOf(value_, component), drawn = componentOf(drawn_, component);
    const std::optional<Interval> value = toInterval(text);
    if (parameter_.takesPercent) slider->setScale({isPercentile() ? Interval{0, 100} : parameter_.slider});
    slider->setValue(value ? value : toInterval(drawn), isRange(text));
    slider->setDrawn(toNumber(drawn));
    // The unit gives way to a long value, and is in the tooltip anyway.
    const std::string shown = inShownUnit(text, parameter_.unit), unit = shownUnit(parameter_.unit);
    const bool roomForUnit = fontMetrics().horizontalAdvance(compact(shown) + toQt(unit)) < fieldWidth - 18;
    field->setUnit(value && roomForUnit && !isPercentile() ? toQt(unit) : "");
    field->setValue(compact(shown));
    const std::optional<double> now = toNumber(inShownUnit(drawn, parameter_.unit));
    field->setToolTip(plainTip(withUnit(toQt(shown), value ? unit : "") + (now ? "\nNow " + numberText(*now) : "")));
  });
}

QWidget* ParameterRow::makeChoice() {
  auto* box = new ChoiceBox(titleOf(parameter_.name));
  for (const std::string& choice : parameter_.choices) box->addItem(toQt(detail::titleOfChoice(choice)), toQt(choice));
  connect(box, &QComboBox::activated, this, [this](int index) { Q_EMIT edited(parameter_.choices[index]); });
  refreshers_.emplace_back([this, box] { box->setCurrentIndex(box->findData(toQt(value_))); });
  return box;
}

ValueField* ParameterRow::makeField() {
  auto* field = new ValueField(titleOf(parameter_.name), ValueField::Content::text);
  field->setUnit(toQt(parameter_.unit));
  connect(field, &ValueField::entered, this, &ParameterRow::edited);
  refreshers_.emplace_back([this, field] { field->setValue(toQt(value_)); });
  return field;
}

QWidget* ParameterRow::makeOpenChoice() {
  ValueField* field = makeField();
  connect(field->addAction(icon("chevron-down", colour::muted), QLineEdit::TrailingPosition), &QAction::triggered, this,
          [this, field] {
            auto* menu = new QMenu(field);
            menu->setAttribute(Qt::WA_DeleteOnClose);
            menu->setMinimumWidth(field->width());
            addKeywords(menu);
            menu->popup(field->mapToGlobal(field->rect().bottomLeft()));
          });
  return field;
}

void ParameterRow::addKeywords(QMenu* menu) {
  for (const std::string& keyword : parameter_.choices) {
    QAction* action = menu->addAction(toQt(keyword), this, [this, keyword] { Q_EMIT edited(keyword); });
    action->setCheckable(true);
    action->setChecked(value_ == keyword);
  }
}

QWidget* ParameterRow::makeSwitch() {
  auto* box = new QCheckBox;
  box->setAccessibleName(titleOf(parameter_.name));
  connect(box, &QCheckBox::clicked, this, [this](bool on) { Q_EMIT edited(on ? "true" : "false"); });
  refreshers_.emplace_back([this, box] { box->setChecked(value_ == "true"); });
  return box;
}

void ParameterRow::addText(QHBoxLayout* line) {
  const bool hasSuggestions = !parameter_.isNumeric() && !parameter_.choices.empty();
  line->addWidget(hasSuggestions ? makeOpenChoice() : makeField(), 1);
  if (parameter_.type != ParameterType::file) return;

  QToolButton* browse = makeIconButton("open", "Choose a file");
  line->addWidget(browse);
  connect(browse, &QToolButton::clicked, this, [this] {
    askForFiles(this, titleOf(parameter_.name), QFileDialog::ExistingFile, {},
                [this](const QString& path) { Q_EMIT edited(path.toStdString()); });
  });
}

void ParameterRow::fillMenu(QMenu* menu) {
  menu->clear();
  if (parameter_.isNumeric()) addKeywords(menu);
  if (parameter_.takesPercent) {
    QAction* percentile = menu->addAction("Percentile", this, &ParameterRow::setPercentile);
    percentile->setCheckable(true);
    percentile->setChecked(isPercentile());
  }
  if (componentCount() > 0 && parameter_.role != Role::probability && !isPercentile()) {
    QAction* random = menu->addAction("Random range", this, &ParameterRow::setRandom);
    random->setCheckable(true);
    random->setChecked(isRange(value_));
  }
  const QString reset = parameter_.initial.empty() ? "Clear" : "Reset to " + valueText(parameter_, parameter_.initial);
  menu->addAction(reset, this, [this] { Q_EMIT edited(""); })->setEnabled(value_ != parameter_.initial);
}

void ParameterRow::setComponent(int component, const std::string& text) {
  // A keyword or nothing is for the whole vector, and so is the first number of one that had none.
  if (componentCount() == 1 || !toInterval(text) || !toInterval(componentOf(value_, 0))) {
    return Q_EMIT edited(toInterval(text) ? join(std::vector(componentCount(), text), ",") : text);
  }
  std::vector<std::string> parts(componentCount());
  for (int i = 0; i < componentCount(); ++i) parts[i] = i == component ? text : componentOf(value_, i);
  Q_EMIT edited(join(parts, ","));
}

// The handle stays where it is, on the other scale.
void ParameterRow::setPercentile(bool percentile) {
  const Interval from = percentile ? parameter_.slider : Interval{0, 100},
                 to = percentile ? Interval{0, 100} : parameter_.slider;
  const double share = (toInterval(value_).value_or(from).low - from.low) / (from.high - from.low);
  Q_EMIT edited(toText(std::lerp(to.low, to.high, std::clamp(share, 0.0, 1.0)), 4) + (percentile ? "%" : ""));
}

void ParameterRow::setRandom(bool random) {
  const Interval span = parameter_.slider;
  std::vector<std::string> parts(componentCount());
  for (int i = 0; i < componentCount(); ++i) {
    const Interval old = toInterval(componentOf(value_, i)).value_or(span);
    double middle = (old.low + old.high) / 2;
    double reach = parameter_.logarithmic ? middle / 4 : (span.high - span.low) / 10;
    if (parameter_.isWhole()) {
      middle = std::round(middle);
      reach = std::ceil(reach);
    }
    const Interval around{std::max(middle - reach, std::min(span.low, middle)),
                          std::min(middle + reach, std::max(span.high, middle))};
    parts[i] = intervalText(random ? around : Interval{middle, middle}, random);
  }
  Q_EMIT edited(join(parts, ","));
}

}  // namespace diptych
