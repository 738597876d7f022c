#include "core/recipe/recipe.h"

#include <algorithm>
#include <cmath>

#include "core/data/description.h"
#include "core/data/names.h"
#include "core/data/text.h"

namespace diptych {
namespace {

std::vector<std::string> interpolationNames() { return {"nearest", "linear", "cubic"}; }
std::vector<std::string> borderNames() { return {"constant", "nearest", "reflect", "mirror", "wrap"}; }
std::vector<std::string> labelInterpolationNames() { return {"nearest", "vote"}; }

}  // namespace

std::string stepId(const Recipe& recipe, std::size_t index) {
  const Step& step = recipe.steps[index];
  if (!step.id.empty()) return step.id;
  const auto earlier = std::ranges::count(recipe.steps.begin(), recipe.steps.begin() + index, step.op, &Step::op);
  return earlier == 0 ? step.op : step.op + "#" + std::to_string(earlier + 1);
}

std::string toText(Interpolation interpolation) { return interpolationNames()[static_cast<int>(interpolation)]; }
std::string toText(Border border) { return borderNames()[static_cast<int>(border)]; }
std::string toText(LabelInterpolation interpolation) {
  return labelInterpolationNames()[static_cast<int>(interpolation)];
}

Interpolation parseInterpolation(const std::string& name) {
  return parseName<Interpolation>(name, interpolationNames(), "interpolation");
}
Border parseBorder(const std::string& name) { return parseName<Border>(name, borderNames(), "border"); }
std::int32_t parseLabelFill(const std::string& text) {
  const double label = toNumber(text).value_or(NAN);
  if (!(std::abs(label) <= rangeOf(ValueType::int32).high && label == std::round(label))) {
    throw usageError("label-fill takes a whole number of at most 32 bits, not '" + text + "'.");
  }
  return static_cast<std::int32_t>(label);
}

LabelInterpolation parseLabelInterpolation(const std::string& name) {
  return parseName<LabelInterpolation>(name, labelInterpolationNames(), "label interpolation");
}

std::string fillText(const Sampling& sampling) {
  std::vector<std::string> parts(sampling.fills.size());
  std::ranges::transform(sampling.fills, parts.begin(), [](double fill) { return toText(fill); });
  return parts.empty() && sampling.fill ? toText(*sampling.fill) : join(parts, ",");
}

void setFill(Sampling& sampling, const std::string& text) {
  std::vector<double> fills;
  for (const std::string& part : text.empty() ? std::vector<std::string>{} : split(text, ",")) {
    const std::optional<double> fill = toNumber(trimmed(part));
    if (!fill) throw usageError("'fill' must be a number, or one for each channel, not '" + text + "'.");
    fills.push_back(*fill);
  }
  sampling.fill = fills.size() == 1 ? std::optional(fills.front()) : std::nullopt;
  sampling.fills = fills.size() > 1 ? fills : std::vector<double>{};
}

}  // namespace diptych
