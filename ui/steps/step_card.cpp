#include "ui/steps/step_card.h"

#include <QCheckBox>
#include <QFontDatabase>
#include <QMouseEvent>
#include <algorithm>

#include "core/data/text.h"
#include "core/steps/step_type.h"
#include "core/workspace/box_position.h"
#include "core/workspace/branches.h"
#include "core/workspace/layer_names.h"
#include "kernels/runtime/error.h"
#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/steps/parameter_row.h"
#include "ui/steps/shown_units.h"
#include "ui/style/icons.h"
#include "ui/style/messages.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {
namespace {

constexpr int headerHeight = 34;

std::string valueIn(const std::map<std::string, std::string>& values, const std::string& name) {
  const auto found = values.find(name);
  return found == values.end() ? "" : found->second;
}

/// As they are declared, if they cannot be fitted to such an input. The step's own mistake then says why.
std::vector<Parameter> fittedParameters(const StepType& type, const Description& input) {
  try {
    return parametersFor(type, input);
  } catch (const Error&) {
    return type.parameters;
  }
}

bool isRare(const Parameter& parameter) { return parameter.advanced || parameter.role == Role::probability; }

}  // namespace

StepCard::StepCard(Workbench& workbench, std::size_t index)
    : workbench_(workbench),
      index_(index),
      type_(findStepType(step().op)),
      body_(new QWidget),
      name_(makeLabel({}, "muted")),
      remarks_(makeNote("muted")),
      unused_(makeNote("muted")),
      warnings_(makeNote("warning")),
      error_(makeNote("error")),
      source_(makeSourceControl(workbench, index)),
      naming_(makeNameControl(workbench, index)),
      parameters_(offeredParameters()) {
  setObjectName(toQt(type_.name));
  setAccessibleName(toQt(type_.title));
  setProperty("card", true);
  setFocusPolicy(Qt::StrongFocus);
  QVBoxLayout* column = makeColumn(this);
  column->setContentsMargins(10, 6, 4, 7);
  column->addLayout(makeHeader());
  column->addWidget(body_);
  remarks_->setObjectName("remarks");
  column->addWidget(remarks_);
  column->addWidget(unused_);
  column->addWidget(warnings_);
  column->addWidget(error_);
  addRows();
}

const Step& StepCard::step() const { return workbench_.document.recipe().steps[index_]; }

std::vector<Parameter> StepCard::offeredParameters() const {
  std::vector<Parameter> parameters = fittedParameters(type_, workbench_.document.outline().steps[index_].input);
  const Grid& grid = workbench_.document.outline().steps[index_].input.grid;
  for (Parameter& parameter : parameters) {
    if (valueIn(step().values, "unit") != "cells" || parameter.unit != grid.lengthUnit()) continue;
    constexpr Interval someCells{0, 20};
    parameter.unit = "cells";
    parameter.slider = parameter.logarithmic ? Interval{0.1, someCells.high} : someCells;
  }
  // One that has a value stays, or a recipe made for other data could not be put right.
  std::erase_if(parameters, [this](const Parameter& p) { return !p.offered && !step().values.contains(p.name); });
  std::ranges::stable_partition(parameters, std::not_fn(isRare));
  return parameters;
}

bool StepCard::stillFits() const {
  return step().op == type_.name && std::ranges::equal(parameters_, offeredParameters(), looksTheSame);
}

QLayout* StepCard::makeHeader() {
  enabled_ = new QCheckBox;
  enabled_->setAccessibleName("Apply " + toQt(type_.title));
  enabled_->setToolTip("Switch the step on or off");
  connect(enabled_, &QCheckBox::clicked, this, [this](bool on) { editStep([on](Step& s) { s.enabled = on; }); });

  QLabel* title = makeLabel(toQt(type_.title), "heading");
  title->setObjectName("title");
  title->setToolTip(plainTip(toQt(type_.help) + "\nClick to see the result up to here; drag to reorder."));

  name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  name_->setIndent(4);

  name_->setObjectName("summary");
  name_->installEventFilter(this);

  more_ = makeIconButton("sampling", "More settings");
  more_->setCheckable(true);
  connect(more_, &QToolButton::toggled, this, &StepCard::refresh);
  fold_ = makeIconButton("chevron-up", "Fold or unfold");
  connect(fold_, &QToolButton::clicked, this, [this] { Q_EMIT foldRequested(!folded_); });

  QToolButton* close = makeIconButton("close", "Remove " + toQt(type_.title));
  connect(close, &QToolButton::clicked, this, &StepCard::remove);

  QHBoxLayout* row = makeRow(nullptr, 2);
  row->addWidget(enabled_);
  row->addWidget(title);
  row->addWidget(name_, 1);
  row->addWidget(more_);
  row->addWidget(fold_);
  row->addWidget(close);
  return row;
}

void StepCard::addRows() {
  QVBoxLayout* column = makeColumn(body_, 4);
  column->addWidget(source_.widget);
  roleControls_ = makeRoleControls(workbench_, index_, parameters_);
  for (const RoleControl& control : roleControls_) column->addWidget(control.widget);
  for (const Parameter& parameter : parameters_) addRow(parameter);
  column->addWidget(naming_.widget);
}

void StepCard::addRow(const Parameter& parameter) {
  if (detail::readsLayers(parameter)) {
    layerControls_.emplace_back(parameter, makeLayerControl(workbench_, index_, parameter));
    return body_->layout()->addWidget(layerControls_.back().second.widget);
  }
  auto* row = rows_.emplace_back(new ParameterRow(parameter, isLetter(step(), parameter) ? toQt(parameter.name) : ""));
  body_->layout()->addWidget(row);
  connect(row, &ParameterRow::draggingChanged, &workbench_.document, &Document::setDragging);
  connect(row, &ParameterRow::edited, this, [this, name = parameter.name](const std::string& value) {
    editStep([&](Step& edited) { detail::setValue(edited, parameters_, name, value); });
  });
}

void StepCard::refresh() {
  const Document& document = workbench_.document;
  // Some of what a step has to say is known only once it has run.
  const auto& frame = workbench_.previewer.frame();
  const bool hasRun = frame && frame->request.recipe == document.recipe() && index_ < frame->steps.size();
  const StepOutcome& outcome = (hasRun ? frame->steps : document.outline().steps)[index_];

  const std::optional<std::size_t> lastStep = document.view().lastStep;
  enabled_->setChecked(step().enabled);
  name_->setText(name_->fontMetrics().elidedText(summary(), Qt::ElideRight, name_->width() - name_->indent()));
  body_->setVisible(refreshRows(outcome) && !folded_);
  more_->setVisible(!folded_);
  body_->setEnabled(step().enabled && index_ <= lastStep.value_or(index_));
  restyle(this, "marked", lastStep == index_);
  refreshNotes(outcome);
}

void StepCard::setFolded(bool folded) {
  if (std::exchange(folded_, folded) != folded)
    fold_->setIcon(icon(folded ? "chevron-down" : "chevron-up", colour::muted));
}

QString StepCard::summary() const {
  QStringList parts;
  if (!step().as.empty()) parts << "as " + toQt(step().as);
  if (!folded_) return parts.join("");
  if (!step().from.empty()) parts << "from " + toQt(step().from);
  for (const Parameter& parameter : parameters_) {
    const std::string value = valueIn(step().values, parameter.name);
    if (value.empty()) continue;
    const bool explainsItself = parameter.type == ParameterType::choice || parameter.type == ParameterType::formula;
    parts << (explainsItself ? "" : toQt(parameter.name) + " ") + valueText(parameter, value);
  }
  return parts.join(" · ");
}

// The summary is cut to the room that it gets.
bool StepCard::eventFilter(QObject* /*watched*/, QEvent* event) {
  const bool stillThere = !isHidden() && index_ < workbench_.document.recipe().steps.size();
  if (event->type() == QEvent::Resize && stillThere)
    name_->setText(name_->fontMetrics().elidedText(summary(), Qt::ElideRight, name_->width() - name_->indent()));
  return false;
}

bool StepCard::refreshRows(const StepOutcome& outcome) {
  bool anyRow = false;
  const auto showIf = [&](bool shown, QWidget* row) {
    row->setVisible(shown);
    anyRow |= shown;
  };
  // What has been set stays in sight.
  const auto isInSight = [this](const Parameter& parameter) {
    return more_->isChecked() || !isRare(parameter) || step().values.contains(parameter.name);
  };

  std::map<std::string, std::string> drawn = outcome.drawn;
  for (const Finding& finding : outcome.findings) drawn[finding.parameter] = toText(finding.value);
  const std::map<std::string, std::string> values = detail::valuesInForce(step(), parameters_, outcome.input);
  for (ParameterRow* row : rows_) {
    const Parameter& parameter = row->parameter();
    row->showValue(valueIn(values, parameter.name), valueIn(drawn, parameter.name));
    // Even an idle letter's value may be the step's mistake.
    const bool mayBeWrong = !outcome.error.empty() && step().values.contains(parameter.name);
    showIf(isInSight(parameter) && (mayBeWrong || !isIdleLetter(step(), parameter)), row);
  }
  for (const auto& [parameter, control] : layerControls_) {
    control.refresh();
    showIf(isInSight(parameter), control.widget);
  }
  for (const RoleControl& control : roleControls_) control.refresh(step(), outcome);
  source_.refresh();
  naming_.refresh();
  const bool hasOtherSources =
      index_ > 0 || workbench_.document.inputs().labels || !workbench_.document.inputs().layers.empty();
  showIf(!step().from.empty() || (more_->isChecked() && hasOtherSources), source_.widget);
  showIf(more_->isChecked(), naming_.widget);
  return anyRow;
}

void StepCard::refreshNotes(const StepOutcome& outcome) {
  const Document& document = workbench_.document;
  // A view may compute a branch that the result does not need.
  const bool isUnused = step().enabled && !document.outline().steps[index_].needed && document.outline().error.empty();
  setNote(unused_, isUnused ? "The result does not use this yet." : "");

  // Until the step has run again, what it last said stays, dimmed, so that the card keeps its height.
  QStringList remarks;
  for (const std::string& remark : outcome.remarks)
    remarks << toQt(remark).replace(0, 1, toQt(remark).left(1).toUpper());
  const bool isPending =
      remarks.isEmpty() && step().enabled && outcome.error.empty() && !workbench_.previewer.isCurrent();
  if (!isPending) setNote(remarks_, remarks.join('\n'));
  if (folded_) remarks_->hide();
  remarks_->setEnabled(!isPending);

  std::vector<Message> warnings = outcome.warnings.messages();
  if (step().enabled && outcome.needed && !outcome.applied && outcome.error.empty()) {
    warnings.push_back({.cause = "Left out of this sample."});
  }
  setNote(warnings_, sentences(warnings));

  const std::optional<Message> marked = outcome.error.empty() ? std::nullopt : mistakeInLayers(document, index_);
  setNote(error_, sentence(marked.value_or(outcome.mistake)));
  // Any other mistake in a formula is quoted, over a line of marks that must keep their columns.
  const bool mayQuote = !marked && formulaOf(step());
  error_->setFont(mayQuote ? QFontDatabase::systemFont(QFontDatabase::FixedFont) : QFont());
}

void StepCard::editStep(const std::function<void(Step&)>& change) {
  // A field that loses the focus as its card goes may still report a value.
  if (isHidden()) return;
  workbench_.document.edit([&](Edits& edits) { change(edits.recipe.steps[index_]); });
}

void StepCard::remove() {
  Workbench& workbench = workbench_;
  const std::string name = step().as;
  const bool wasRead = std::ranges::count(detail::namesReadBy(workbench.document.recipe()), name) > 0;
  const QString notice = "The steps that read " + toQt(name) + " now read what " + toQt(type_.title) +
                         " started from. Undo brings it back.";
  workbench.document.edit([index = index_](Edits& edits) { detail::removeStep(edits.recipe, index); });
  if (wasRead) workbench.notices.warn(notice);
}

void StepCard::toggleShownResult() {
  const bool isLast = index_ + 1 == workbench_.document.recipe().steps.size();
  workbench_.document.changeView([&](ViewSettings& view) {
    view.lastStep = isLast || view.lastStep == index_ ? std::nullopt : std::optional(index_);
    view.layers.after.clear();
  });
}

void StepCard::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton && event->pos().y() < headerHeight) pressedAt_ = event->pos();
}

void StepCard::mouseMoveEvent(QMouseEvent* event) {
  if (!pressedAt_) return;
  dragging_ |= (event->pos() - *pressedAt_).manhattanLength() > 8;
  if (!dragging_) return;
  setCursor(Qt::ClosedHandCursor);
  Q_EMIT dragged(mapToParent(event->pos()).y(), false);
}

void StepCard::mouseReleaseEvent(QMouseEvent* event) {
  if (!std::exchange(pressedAt_, std::nullopt)) return;
  unsetCursor();
  if (std::exchange(dragging_, false)) return Q_EMIT dragged(mapToParent(event->pos()).y(), true);
  toggleShownResult();
}

void StepCard::keyPressEvent(QKeyEvent* event) {
  const bool moves = event->modifiers() == Qt::AltModifier;
  if (moves && event->key() == Qt::Key_Up && index_ > 0) return Q_EMIT moveRequested(index_ - 1);
  if (moves && event->key() == Qt::Key_Down) return Q_EMIT moveRequested(index_ + 1);
  if (hasFocus() && event->key() == Qt::Key_Delete) return remove();
  if (hasFocus() && event->key() == Qt::Key_Space) return toggleShownResult();
  if (hasFocus() && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right))
    return Q_EMIT foldRequested(event->key() == Qt::Key_Left);
  QFrame::keyPressEvent(event);
}

}  // namespace diptych
