#pragma once

#include "core/data/contours.h"
#include "core/steps/layers/layer_table.h"
#include "core/steps/step_context.h"

// How contours stay with a result through later steps.
namespace diptych::detail {

/// Gives the chain's values these contours, or none.
void setContours(Chain& chain, std::shared_ptr<const Contours> contours);

/// Contours of the values that a chain has now, as they are before rounding.
std::shared_ptr<const Contours> contoursOf(const Chain& chain, const ContourLevels& levels);

/// After a step has been built: its result keeps the contours of its input, or else takes those of a layer that it
/// uses. A geometric step moves their heights as it has moved its input.
void carryContours(const StepType& type, StepContext& step, const Branch& before, const LayerTable& layers,
                   const Random& random, std::int64_t coarseness);

/// The name by which a view asks for the heights under the contours of a layer, or with no name of the result.
inline std::string contourHeightsOf(const std::string& layer) { return layer + " contours"; }

}  // namespace diptych::detail
