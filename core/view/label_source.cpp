#include "core/view/label_source.h"

#include <algorithm>

#include "core/steps/step_type.h"
#include "core/view/sides.h"

namespace diptych::detail {
namespace {

/// Other geometric steps change the cells, and leave everything in its place in the world.
bool movesContent(const Step& step) {
  const StepType& type = findStepType(step.op);
  return step.enabled && type.family == "geometry" && type.skippable;
}

/// Nothing for a step that starts from a file.
std::optional<std::size_t> stepBefore(const Outline& outline, const Recipe& recipe, std::size_t index) {
  const std::string& from = recipe.steps[index].from;
  if (from.empty()) return index > 0 ? std::optional(index - 1) : std::nullopt;
  const LayerOutline* layer = findLayer(outline, from);
  return layer != nullptr ? layer->step : std::nullopt;
}

bool liesOnInput(const Outline& outline, const Recipe& recipe, std::size_t index) {
  for (; !movesContent(recipe.steps[index]); index = *stepBefore(outline, recipe, index)) {
    if (!stepBefore(outline, recipe, index))
      return recipe.steps[index].from.empty() || recipe.steps[index].from == inputLayer;
  }
  return false;
}

bool canMeasure(const Description& values, const Description& labels) {
  return coincide(values.grid, labels.grid) && values.frames == labels.frames &&
         values.wavelengths == labels.wavelengths && (labels.channels == 1 || labels.channels == values.channels);
}

}  // namespace

std::optional<LabelSource> sourceOfLabels(const Outline& outline, const Recipe& recipe) {
  const Description& labels = outline.output;
  if (labels.kind != Kind::labels || recipe.steps.empty() || !outline.error.empty()) return std::nullopt;
  std::size_t maker = recipe.steps.size() - 1;
  while (outline.steps[maker].input.kind == Kind::labels) {
    const std::optional<std::size_t> before = stepBefore(outline, recipe, maker);
    if (!before || movesContent(recipe.steps[maker])) return std::nullopt;
    maker = *before;
  }
  const Description& image = outline.steps[maker].input;
  if (image.dimensions() != labels.dimensions() || image.frames != labels.frames) return std::nullopt;

  LabelSource source{recipe, recipe.steps[maker].from};
  if (source.layer.empty() && maker == 0) source.layer = inputLayer;
  if (source.layer.empty()) {
    std::string& name = source.recipe.steps[maker - 1].as;
    if (name.empty()) {
      for (name = "labelled"; findLayer(outline, name) != nullptr;) name += "_";
    }
    source.layer = name;
  }
  // A class of slopes is described by its slopes, and a nucleus by all that was stained in it.
  const Description& input = outline.layers.front().description;
  const bool isAlike = input.kind == image.kind && input.quantity == image.quantity;
  source.measured = isAlike && canMeasure(input, labels) && liesOnInput(outline, recipe, maker) ? inputLayer
                    : canMeasure(image, labels)                                                 ? source.layer
                                                                                                : "";
  return source;
}

}  // namespace diptych::detail
