#include "ui/steps/layer_controls.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/steps/layers/formula_text.h"
#include "core/steps/step_type.h"
#include "core/workspace/layer_names.h"
#include "core/workspace/starting_values.h"
#include "ui/controls/value_field.h"
#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/steps/formula_field.h"
#include "ui/steps/layer_picker.h"
#include "ui/steps/row_widths.h"
#include "ui/style/messages.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

using detail::LayerChoice;

std::string valueOf(const Step& step, const Parameter& parameter) {
  return step.values.contains(parameter.name) ? step.values.at(parameter.name) : parameter.initial;
}

std::vector<std::string> namesBefore(const Document& document, std::size_t index) {
  std::vector<std::string> names;
  for (const LayerChoice& choice : detail::choicesBefore(document.inputs(), document.recipe(), index)) {
    if (!choice.name.empty()) names.push_back(choice.name);
  }
  return names;
}

/// A field that loses the focus as its card goes may still report a value, which is then for no step.
bool isOnLiveCard(const QWidget* widget) { return widget->isVisibleTo(widget->window()); }

/// Gives a step its first name, another one, or none. Throws a usage error.
void nameStep(Document& document, std::size_t index, const std::string& name) {
  const std::string old = document.recipe().steps[index].as;
  if (name == old) return;
  // A pasted recipe may bring a name that is taken, and its other owner must keep it.
  const bool ownsName = !old.empty() && !document.layerFiles().contains(old) &&
                        std::ranges::count(document.recipe().steps, old, &Step::as) == 1;
  if (ownsName && !name.empty()) return document.renameLayer(old, name);
  if (ownsName && std::ranges::count(detail::namesReadBy(document.recipe()), old) > 0) {
    throw usageError("a step reads '" + old + "', so it needs a name.");
  }
  const std::string why = name.empty() ? "" : detail::whyNotFree(name, document.recipe(), document.layerFiles());
  if (!why.empty()) throw usageError(why);
  document.edit([&](Edits& edits) { edits.recipe.steps[index].as = name; });
}

LayerControl makeFormulaControl(Document& document, std::size_t index, const Parameter& parameter) {
  auto* field = new FormulaField(titleOf(parameter.name));
  field->setToolTip(plainTip(toQt(parameter.help) + "\nCtrl+Space lists the layers and functions."));
  QObject::connect(field, &FormulaField::entered, field, [=, &document](const std::string& formula) {
    if (!isOnLiveCard(field)) return;
    document.edit([&](Edits& edits) {
      edits.recipe.steps[index].values[parameter.name] = formula;
      if (formula.empty()) edits.recipe.steps[index].values.erase(parameter.name);
    });
  });
  auto* padded = new QWidget;
  makeRow(padded)->addWidget(field);
  padded->layout()->setContentsMargins(0, 0, 6, 0);
  return {padded, [=, &document] {
            field->showFormula(valueOf(document.recipe().steps[index], parameter), namesBefore(document, index));
          }};
}

}  // namespace

LayerControl makeSourceControl(Workbench& workbench, std::size_t index) {
  Document& document = workbench.document;
  auto* picker = new LayerPicker("From", index == 0 ? "The input" : "The step above", false);
  picker->setToolTip("The layer that this step starts from");
  QObject::connect(picker, &LayerPicker::picked, picker, [&document, index](const std::vector<LayerChoice>& layers) {
    document.edit([&](Edits& edits) {
      edits.recipe.steps[index].from =
          layers.empty() ? "" : detail::ensureName(edits.recipe, layers.front(), document.layerFiles());
    });
  });
  return {picker, [&document, index, picker] {
            const std::string& from = document.recipe().steps[index].from;
            std::vector<LayerChoice> choices = detail::choicesBefore(document.inputs(), document.recipe(), index);
            // What lies just above is the first entry already.
            choices.erase(index == 0 ? choices.begin() : choices.end() - 1);
            picker->showLayers(from.empty() ? std::vector<std::string>() : std::vector{from}, choices,
                               document.recipe());
          }};
}

LayerControl makeNameControl(Workbench& workbench, std::size_t index) {
  auto* line = new QWidget;
  line->setToolTip("Later steps and formulas read this step's result by its name");
  QLabel* label = makeLabel("Name");
  label->setFixedWidth(row::labelWidth);
  auto* field = new ValueField("Name", ValueField::Content::text);
  field->setPlaceholderText("To use the result as a layer");
  QHBoxLayout* parts = makeRow(line, row::spacing);
  parts->setContentsMargins(0, 0, row::menuWidth + row::spacing, 0);
  parts->addWidget(label);
  parts->addWidget(field, 1);
  QObject::connect(field, &ValueField::entered, field, [&workbench, index, field](const std::string& name) {
    try {
      if (isOnLiveCard(field)) nameStep(workbench.document, index, name);
    } catch (const Error& error) {
      workbench.notices.fail(sentence(error));
    }
  });
  return {line, [&document = workbench.document, index, label, field] {
            const std::string& name = document.recipe().steps[index].as;
            field->setValue(toQt(name));
            restyle(label, "tone", name.empty() ? "muted" : "");
          }};
}

LayerControl makeLayerControl(Workbench& workbench, std::size_t index, const Parameter& parameter) {
  Document& document = workbench.document;
  if (parameter.type == ParameterType::formula) return makeFormulaControl(document, index, parameter);

  auto* picker = new LayerPicker(titleOf(parameter.name), "None", parameter.type == ParameterType::layers);
  picker->setToolTip(plainTip(toQt(parameter.help)));
  QObject::connect(picker, &LayerPicker::picked, picker, [=, &document](const std::vector<LayerChoice>& layers) {
    document.edit([&](Edits& edits) {
      std::vector<std::string> names(layers.size());
      std::ranges::transform(layers, names.begin(), [&](const LayerChoice& layer) {
        return detail::ensureName(edits.recipe, layer, document.layerFiles());
      });
      detail::setLayers(document.inputs(), edits.recipe, index, parameter.name, names);
    });
  });
  return {picker, [=, &document] {
            std::vector<std::string> names = split(valueOf(document.recipe().steps[index], parameter), ",");
            std::ranges::transform(names, names.begin(), trimmed);
            std::erase(names, "");
            picker->showLayers(names, detail::choicesBefore(document.inputs(), document.recipe(), index),
                               document.recipe());
          }};
}

std::optional<std::string> formulaOf(const Step& step) {
  const std::vector<Parameter>& parameters = findStepType(step.op).parameters;
  const auto formula = std::ranges::find(parameters, ParameterType::formula, &Parameter::type);
  return formula == parameters.end() ? std::nullopt : std::optional(valueOf(step, *formula));
}

std::optional<Message> mistakeInLayers(const Document& document, std::size_t index) {
  const Step& step = document.recipe().steps[index];
  for (const std::string& layer : detail::namesReadBy({.steps = {step}})) {
    if (document.work().lacks(layer)) return Message{.cause = "the file of '" + layer + "' is missing."};
  }
  const std::optional<std::string> formula = formulaOf(step);
  const auto mistake = formula ? findMistake(*formula, namesBefore(document, index)) : std::nullopt;
  return mistake ? std::optional(Message{.cause = mistake->cause}) : std::nullopt;
}

bool isLetter(const Step& step, const Parameter& parameter) {
  return formulaOf(step) && parameter.isNumeric() &&
         std::ranges::count(formulaWords(), parameter.name, &FormulaWord::word) > 0;
}

bool isIdleLetter(const Step& step, const Parameter& parameter) {
  return isLetter(step, parameter) && std::ranges::count(namesIn(formulaOf(step).value_or("")), parameter.name) == 0;
}

}  // namespace diptych
