#include "ui/steps/role_controls.h"

#include <QPushButton>
#include <algorithm>

#include "core/data/text.h"
#include "core/view/ticks.h"
#include "ui/controls/plot.h"
#include "ui/controls/sun_dial.h"
#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/steps/limits_control.h"
#include "ui/style/icons.h"
#include "ui/style/messages.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {
namespace {

/// The number in force: the one drawn from a range, the one that was set, or the default.
std::optional<double> numberOf(const Parameter& parameter, const Step& step, const StepOutcome& outcome) {
  for (const auto* values : {&outcome.drawn, &step.values}) {
    if (values->contains(parameter.name)) return toNumber(values->at(parameter.name));
  }
  return toNumber(parameter.initial);
}

RoleControl makeDial(Document& document, std::size_t index, const Parameter& azimuth, const Parameter& altitude) {
  auto* dial = new SunDial;
  QObject::connect(dial, &SunDial::draggingChanged, &document, &Document::setDragging);
  QObject::connect(dial, &SunDial::moved, &document, [=, &document](int azimuthDegrees, int altitudeDegrees) {
    document.edit([&](Edits& edits) {
      edits.recipe.steps[index].values[azimuth.name] = std::to_string(azimuthDegrees);
      edits.recipe.steps[index].values[altitude.name] = std::to_string(altitudeDegrees);
    });
  });
  auto* centred = new QWidget;
  makeRow(centred)->addWidget(dial, 0, Qt::AlignHCenter);
  return {centred, [=](const Step& step, const StepOutcome& outcome) {
            dial->setSun(numberOf(azimuth, step, outcome).value_or(0), numberOf(altitude, step, outcome).value_or(90));
          }};
}

RoleControl makeBoxButton(Pointer& pointer, std::size_t index) {
  auto* button = new QPushButton(icon("box"), "Drag a box on the picture");
  button->setCheckable(true);
  QObject::connect(button, &QPushButton::clicked, &pointer,
                   [&pointer, index](bool on) { on ? pointer.startBox(index) : pointer.setTool(Tool::move); });
  QObject::connect(&pointer, &Pointer::toolChanged, button, [&pointer, button, index] {
    button->setChecked(pointer.tool() == Tool::box && pointer.boxStep() == index);
  });
  auto* padded = new QWidget;
  makeRow(padded)->addWidget(button);
  padded->layout()->setContentsMargins(0, 2, 6, 2);
  return {padded, [](const Step&, const StepOutcome&) {}};
}

RoleControl makePlaceHint() {
  QLabel* hint = makeLabel("Click the map, or drag the pin.", "muted");
  hint->setAlignment(Qt::AlignCenter);
  return {hint, [](const Step&, const StepOutcome&) {}};
}

/// Looks for a parameter's best value, sets it, and keeps the plot of the scores while the user tries others.
class Search : public QWidget {
 public:
  Search(Workbench& workbench, std::size_t index, Parameter parameter)
      : workbench_(workbench),
        index_(index),
        parameter_(std::move(parameter)),
        button_(new QPushButton(icon("focus"), "Focus")),
        plot_(new Plot("Scores")) {
    button_->setToolTip("Find the best " + toQt(parameter_.name));
    plot_->hide();
    QVBoxLayout* column = makeColumn(this);
    column->setContentsMargins(0, 2, 6, 2);
    column->addWidget(button_);
    column->addWidget(plot_);
    connect(button_, &QPushButton::clicked, this, &Search::start);
    connect(plot_, &Plot::picked, this, [this](double value) {
      const double step = roundLength((parameter_.slider.high - parameter_.slider.low) / 200);
      setValue(std::round(value / step) * step);
    });
    connect(&workbench.jobs, &Jobs::tasksChanged, this,
            [this] { button_->setEnabled(!workbench_.jobs.tasks().contains(job_)); });
    connect(&workbench.document, &Document::inputsChanged, this, [this] {
      workbench_.jobs.cancel(std::exchange(job_, 0));
      finding_ = {};
    });
  }

  void refresh(const Step& step, const StepOutcome& outcome) {
    const auto found = std::ranges::find(outcome.findings, parameter_.name, &Finding::parameter);
    if (found != outcome.findings.end()) finding_ = *found;
    plot_->setVisible(!finding_.tried.empty());
    // A search refines around its best guess, so its tries are not in order.
    std::map<double, double> scores;
    for (std::size_t i = 0; i < finding_.tried.size(); ++i) scores[finding_.tried[i]] = finding_.scores[i];
    Plot::Curve curve{
        titleOf(finding_.scoreName) + ", best at " + withUnit(numberText(finding_.value, 5), finding_.unit),
        themed(colour::accent)};
    for (const auto& [value, score] : scores) {
      curve.x.push_back(value);
      curve.y.push_back(score);
    }
    plot_->setContent(
        {{curve}, toQt(finding_.unit), numberOf(parameter_, step, outcome).value_or(finding_.value), false});
  }

 private:
  void start() {
    Recipe recipe = workbench_.document.recipe();
    recipe.steps.resize(index_ + 1);
    recipe.steps.back().values[parameter_.name] = "auto";
    const auto work = [this, recipe, inputs = workbench_.document.inputs()](Engine& engine, const Job& job) -> Reply {
      StepOutcome outcome;
      const auto note = [&](const Preview& shown) { outcome = shown.steps.back(); };
      preview(engine, inputs, recipe, {{.wholeWithin = 1}}, note, job);
      return [this, outcome] { take(outcome); };
    };
    job_ = workbench_.jobs.compute("Focusing", this, work);
    button_->setEnabled(false);
  }

  void take(const StepOutcome& outcome) {
    const std::vector<Finding>& findings = outcome.findings;
    const auto found = std::ranges::find(findings, parameter_.name, &Finding::parameter);
    if (found == findings.end() || job_ == 0 || !isVisible()) return;
    finding_ = *found;
    setValue(found->value);
    // The step has a plain number from now on, and will not repeat its doubts.
    if (!outcome.warnings.empty()) workbench_.notices.warn(sentences(outcome.warnings.messages()));
    refresh(workbench_.document.recipe().steps[index_], {});
  }

  void setValue(double value) {
    workbench_.document.edit(
        [&](Edits& edits) { edits.recipe.steps[index_].values[parameter_.name] = toText(value, 6); });
  }

  Workbench& workbench_;
  std::size_t index_;
  Parameter parameter_;
  QPushButton* button_;
  Plot* plot_;
  Finding finding_;
  JobId job_ = 0;
};

}  // namespace

std::vector<RoleControl> makeRoleControls(Workbench& workbench, std::size_t index,
                                          const std::vector<Parameter>& parameters) {
  const auto withRole = [&](Role role) {
    const auto found = std::ranges::find(parameters, role, &Parameter::role);
    return found == parameters.end() ? nullptr : &*found;
  };
  std::vector<RoleControl> controls;
  if (withRole(Role::azimuth) != nullptr && withRole(Role::altitude) != nullptr) {
    controls.push_back(makeDial(workbench.document, index, *withRole(Role::azimuth), *withRole(Role::altitude)));
  }
  if (withRole(Role::boxStart) != nullptr && withRole(Role::boxSize) != nullptr) {
    controls.push_back(makeBoxButton(workbench.pointer, index));
  }
  if (withRole(Role::place) != nullptr) controls.push_back(makePlaceHint());
  if (const std::vector<Parameter> limits = limitsAmong(parameters); limits.size() == 2) {
    controls.push_back(makeLimitsControl(workbench, index, limits[0], limits[1]));
  } else if (const Parameter* searchable = withRole(Role::searchable)) {
    auto* search = new Search(workbench, index, *searchable);
    controls.push_back({search, std::bind_front(&Search::refresh, search)});
  }
  return controls;
}

}  // namespace diptych
