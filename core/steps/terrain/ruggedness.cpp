#include "core/steps/terrain/terrain.h"

// The measures of a cell against its eight neighbours, which are in the heights' own unit.
namespace diptych {
namespace {

using enum kernels::TerrainFormula;

void addMeasure(StepContext& step, kernels::TerrainFormula formula, std::string quantity) {
  const DisplayHint display = formula == position ? DisplayHint{"diverging", {}, true} : DisplayHint{"magma"};
  addNeighbourhood(step, terrainProduct(step.input, std::move(quantity), step.input.unit, display),
                   {.formula = formula});
}

}  // namespace

StepType triStep() {
  return {.name = "tri",
          .title = "Ruggedness",
          .family = "terrain",
          .help = "The terrain ruggedness index: how much a cell differs from its neighbours",
          .kinds = {Kind::elevation},
          .parameters = {choiceOf("method", "The root of the summed squares, or the mean absolute difference",
                                  {"riley", "wilson"}),
                         edgesParameter()},
          .objection = needsOneBand,
          .build = [](StepContext& step) {
            addMeasure(step, step.arguments.is("method", "riley") ? rileyRuggedness : wilsonRuggedness, "ruggedness");
          }};
}

StepType tpiStep() {
  return {.name = "tpi",
          .title = "Topographic position",
          .family = "terrain",
          .help = "A cell's height above the mean of its neighbours",
          .kinds = {Kind::elevation},
          .parameters = {edgesParameter()},
          .objection = needsOneBand,
          .build = [](StepContext& step) { addMeasure(step, position, "topographic position"); }};
}

StepType roughnessStep() {
  return {.name = "roughness",
          .title = "Roughness",
          .family = "terrain",
          .help = "The span of the heights among a cell and its neighbours",
          .kinds = {Kind::elevation},
          .parameters = {edgesParameter()},
          .objection = needsOneBand,
          .build = [](StepContext& step) { addMeasure(step, roughness, "roughness"); }};
}

}  // namespace diptych
