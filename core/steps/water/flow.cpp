#include "core/data/colour_map.h"
#include "core/data/label_colours.h"
#include "core/steps/terrain/terrain.h"
#include "core/steps/water/water.h"

// The steps that every other rests on: filling, directions and accumulation.
namespace diptych {
namespace {

void buildFill(StepContext& step) {
  const detail::Drainage drainage = detail::drainageOf(step);
  if (step.arguments.is("output", "depth")) {
    Description depths = terrainProduct(step.input, "depth of sinks", step.input.unit, {"viridis"});
    if (step.input.metresPerValue) depths.metresPerValue = std::abs(*step.input.metresPerValue);
    return detail::continueAs(step, drainage.depths(), std::move(depths));
  }
  const PassPtr filled = drainage.filled();
  Description heights = step.input;
  heights.encoding = retyped(withoutScale(heights.encoding), filled->encoding.type);
  detail::continueAs(step, filled, std::move(heights));
}

void buildDirections(StepContext& step) {
  constexpr std::array ways{"east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east"};
  std::map<std::int64_t, LabelName> names;
  for (std::size_t way = 0; way < ways.size(); ++way) {
    // As `aspect` colours the same direction.
    const std::uint32_t colour = findColourMap("cyclic").table[(way + 2) % ways.size() * 256 / ways.size()];
    names[1 << way] = {ways[way], detail::bytesOfColour(colour)};
  }
  detail::continueAsLabels(step, detail::drainageOf(step).directions(), std::move(names),
                           detail::flowDirectionQuantity);
}

void buildAccumulation(StepContext& step) {
  const detail::Drainage drainage = detail::drainageOf(step);
  const bool counts = step.arguments.is("unit", "cells");
  const PassPtr drained = counts ? drainage.cellsDrained() : drainage.areasDrained();
  Description output = terrainProduct(step.input, "flow accumulation", counts ? "cells" : "m²",
                                      {.colourMap = "water", .logarithmic = true});
  output.encoding = drained->encoding;
  detail::continueAs(step, drained, std::move(output));
}

}  // namespace

StepType fillSinksStep() {
  return detail::waterStepType(
      {.name = "fill-sinks",
       .title = "Fill sinks",
       .help = "The lowest surface, nowhere below the ground, from which all water leaves",
       .parameters = {choiceOf("output", "That surface, or how far it lies above the ground", {"height", "depth"})},
       .build = buildFill});
}

StepType flowDirectionStep() {
  return detail::waterStepType(
      {.name = "flow-direction",
       .title = "Flow direction",
       .help = "The neighbour that each cell drains to (D8): east is 1, and on clockwise to 128",
       .build = buildDirections});
}

StepType flowAccumulationStep() {
  return detail::waterStepType(
      {.name = "flow-accumulation",
       .title = "Flow accumulation",
       .help = "What drains through each cell, itself included",
       .parameters = {choiceOf("unit", "Square metres, or the number of cells", {"area", "cells"})},
       .build = buildAccumulation});
}

}  // namespace diptych
