#pragma once

#include "core/data/text.h"
#include "core/steps/step_context.h"

// What the declarations of many steps have in common.
namespace diptych {

using Values = std::map<std::string, std::string>;
using Adapt = decltype(Parameter::adapt);

/// Pictures, volumes and elevation models; with labels too for steps that only move cells.
std::vector<Kind> imageKinds();
std::vector<Kind> movableKinds();

/// The first choice is the default.
Parameter choiceOf(std::string name, std::string help, std::vector<std::string> choices, bool advanced = false);
Parameter flagOf(std::string name, std::string help, bool initial = false);

/// The "with" of a step that combines its input with a layer.
Parameter withParameter(std::string help, ParameterType type = ParameterType::layer);
/// The name or names in it. Refuses a step without any.
const std::string& withOf(const StepContext& step);

/// A telling setting that suits any input.
decltype(StepType::telling) always(Values values);

/// In the unit that steps measure in, at the grid's centre.
Vec3 cellLengths(const Grid& grid);
double finestCellLength(const Description& input);
/// The longest side.
double extentOf(const Description& input);
/// Two significant digits, for defaults and slider ends.
double tidy(double number);

/// Gives a length its unit, and a slider between two shares of the input's extent.
Adapt lengthSlider(double lowShare, double highShare);
/// Gives a vector one field per dimension.
void fieldPerAxis(Parameter& parameter, const Description& input);
/// The span of values that sliders assume, since declarations never read the data.
Interval usualRange(const Description& input);

namespace detail {

/// Folded away until asked for.
inline Parameter advanced(Parameter parameter) {
  parameter.advanced = true;
  return parameter;
}

/// The "thick" of a step that can leave alone the axis across thick slices.
Parameter thickParameter(std::string help);
/// With thick=plane: the axis whose cells are over three times as long as the shortest, which is nnU-Net's rule.
std::optional<int> thickAxisOf(const StepContext& step);

}  // namespace detail

}  // namespace diptych
