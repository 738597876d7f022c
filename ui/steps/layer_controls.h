#pragma once

#include <QWidget>
#include <functional>
#include <optional>

#include "core/recipe/parameter.h"
#include "core/recipe/recipe.h"
#include "kernels/runtime/message.h"

// The controls of a step that concern layers. Each edits the step at `index`, and follows it by its `refresh`.
namespace diptych {

class Document;
struct Workbench;

struct LayerControl {
  QWidget* widget;
  std::function<void()> refresh;
};

/// For the layer that the step starts from.
LayerControl makeSourceControl(Workbench& workbench, std::size_t index);
/// For the name of its result.
LayerControl makeNameControl(Workbench& workbench, std::size_t index);
/// For a parameter that holds a layer, several, or a formula.
LayerControl makeLayerControl(Workbench& workbench, std::size_t index, const Parameter& parameter);

/// Nothing for a step that takes none.
std::optional<std::string> formulaOf(const Step& step);
/// What is wrong with the step at `index`, as far as its controls show the place: a layer's missing file, or a
/// formula's mistake without the quotation that points at it.
std::optional<Message> mistakeInLayers(const Document& document, std::size_t index);

/// True for a slider that stands for a letter of the step's formula.
bool isLetter(const Step& step, const Parameter& parameter);
/// True for one of those while the formula does not use it.
bool isIdleLetter(const Step& step, const Parameter& parameter);

}  // namespace diptych
