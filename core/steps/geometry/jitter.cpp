#include <algorithm>

#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  BendStage stage{.bend = {.kind = kernels::Bend::Kind::jitter, .key = step.random().key().value()}};
  Vec3 radius;
  for (int axis = 0; axis < 3; ++axis) {
    radius[axis] = step.input.grid.size[axis] > 1 ? step.arguments.number("radius") : 0;
    stage.bend.amplitude[axis] = radius[axis];
  }
  stage.reach = [radius](const Bounds& bounds) { return bounds.grown(radius); };
  step.chain.bend(std::move(stage));
}

}  // namespace

StepType jitterStep() {
  return {.name = "jitter",
          .title = "Jitter",
          .family = "geometry",
          .help = "Each cell takes a random neighbour's value",
          .kinds = movableKinds(),
          .parameters = {{.name = "radius",
                          .type = ParameterType::integer,
                          .help = "The farthest neighbour on each axis",
                          .unit = "cells",
                          .initial = "1",
                          .slider = {0, 20},
                          .limits = {0, 10000},
                          .countsCells = true}},
          .skippable = true,
          .telling =
              [](const Description& input) {
                return Values{{"radius", toText(std::min(std::ceil(input.grid.size[0] / 80.), 20.))}};
              },
          .build = build};
}

}  // namespace diptych
