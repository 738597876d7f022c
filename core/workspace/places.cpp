#include "core/workspace/places.h"

#include <algorithm>

#include "core/data/place_text.h"
#include "core/steps/step_type.h"
#include "core/view/sides.h"

namespace diptych::detail {
namespace {

std::optional<Vec3> positionIn(const Step& step, const std::string& name) {
  const std::vector<std::string> parts = split(step.values.contains(name) ? step.values.at(name) : "", ",");
  if (parts.size() != 2) return std::nullopt;
  const std::optional<double> x = toNumber(trimmed(parts[0])), y = toNumber(trimmed(parts[1]));
  return x && y && std::isfinite(*x + *y) ? std::optional(Vec3{*x, *y, 0}) : std::nullopt;
}

}  // namespace

std::vector<Place> placesOf(const Recipe& recipe, const Outline& outline, std::size_t lastStep, const Grid& shown) {
  std::vector<Place> places;
  for (std::size_t index = 0; index < recipe.steps.size() && index <= lastStep; ++index) {
    const Step& step = recipe.steps[index];
    const auto type = std::ranges::find(stepTypes(), step.op, &StepType::name);
    if (!step.enabled || type == stepTypes().end()) continue;
    const auto parameter = std::ranges::find(type->parameters, Role::place, &Parameter::role);
    if (parameter == type->parameters.end() || !shareWorld(outline.steps[index].input.grid, shown)) continue;
    places.push_back({index, parameter->name, positionIn(step, parameter->name)});
  }
  return places;
}

void movePlace(Recipe& recipe, const Outline& outline, const Place& place, Vec3 world) {
  const Grid& grid = outline.steps[place.step].input.grid;
  Vec3 index = grid.indexToWorld.inverse()(world);
  for (int axis = 0; axis < 3; ++axis) index[axis] = std::clamp(index[axis], 0., grid.size[axis] - 1.);
  recipe.steps[place.step].values[place.parameter] = placeText(grid, grid.indexToWorld(index));
}

}  // namespace diptych::detail
