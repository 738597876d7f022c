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

/// Gives a step's result a name if it has none.
std::string nameOf(const Outline& outline, Step& step, std::string name) {
  while (findLayer(outline, name) != nullptr) name += "_";
  return step.as.empty() ? step.as = name : step.as;
}

/// The name of what a step starts from.
std::string nameOfInput(const Outline& outline, Recipe& recipe, std::size_t index) {
  if (!recipe.steps[index].from.empty()) return recipe.steps[index].from;
  return index == 0 ? inputLayer : nameOf(outline, recipe.steps[index - 1], "labelled");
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

  LabelSource source{recipe};
  source.layer = nameOfInput(outline, source.recipe, maker);
  // A class of slopes is described by its slopes, and a nucleus by all that was stained in it.
  const Description& input = outline.layers.front().description;
  const bool isAlike = input.kind == image.kind && input.quantity == image.quantity;
  source.measured = isAlike && canMeasure(input, labels) && liesOnInput(outline, recipe, maker) ? inputLayer
                    : canMeasure(image, labels)                                                 ? source.layer
                                                                                                : "";
  return source;
}

std::optional<LabelSource> underlayOfLabels(const Outline& outline, const Recipe& recipe) {
  std::optional<LabelSource> source = sourceOfLabels(outline, recipe);
  if (!source) return source;
  std::optional<std::size_t> index = recipe.steps.size() - 1;
  for (; index && !movesContent(recipe.steps[*index]); index = stepBefore(outline, recipe, *index)) {
    const Description& input = outline.steps[*index].input;
    if (input.kind != Kind::elevation || !input.holdsHeights()) continue;
    if (findStepType(recipe.steps[*index].op).kinds != std::vector{Kind::elevation}) break;

    LabelSource shaded{recipe};
    const std::string heights = nameOfInput(outline, shaded.recipe, *index);
    const std::string labels = nameOf(outline, shaded.recipe.steps.back(), "over_shade");
    Step shade{.op = "hillshade", .from = heights};
    shaded.layer = nameOf(outline, shade, "shade_below");
    shaded.recipe.steps.insert(shaded.recipe.steps.end(), {shade, {.op = shade.op, .enabled = false, .from = labels}});
    return shaded;
  }
  return source;
}

}  // namespace diptych::detail
