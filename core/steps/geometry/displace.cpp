#include "core/engine/passes/mix_pass.h"
#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  if (!step.arguments.has("field")) refuse("it needs field=, a file of displacements.");
  const std::string& path = step.arguments.text("field");
  const PassPtr vectors = step.raster("field", Kind::volume);
  if (!vectors) return moveContent(step, {});
  const Description& field = vectors->description;
  const int dimensions = step.input.dimensions();
  if (field.channels != dimensions || field.dimensions() > dimensions || field.frames != 1) {
    refuse(path + " must hold one vector of " + toText(dimensions) + " components per cell in " + toText(dimensions) +
           "D, but has " + toText(field.channels) + " in " + toText(field.dimensions()) + "D.");
  }
  const PassPtr padded =
      withInput(vectors, vectors->key.with("four channels"), pickPass(field, {0, 1, dimensions - 1, 0}));

  const Affine& toWorld = step.input.grid.indexToWorld;
  const Affine toCells{.axes = toWorld.inverse().axes};
  BendStage stage{.bend = {.kind = kernels::Bend::Kind::linearField},
                  .toLocal = field.grid.indexToWorld.inverse() * toWorld,
                  .field = padded};
  stage.bend.fieldToCells = toIndexMap(toCells).narrow;

  Bounds range;
  const std::vector<Statistics> components = step.statistics(vectors);
  for (int axis = 0; axis < dimensions; ++axis) {
    range.low[axis] = std::fmin(components[axis].minimum, 0);
    range.high[axis] = std::fmax(components[axis].maximum, 0);
  }
  stage.reach = [moves = range.mapped(toCells)](const Bounds& bounds) {
    return Bounds{bounds.low + moves.low, bounds.high + moves.high};
  };
  step.chain.bend(std::move(stage));
}

}  // namespace

StepType displaceStep() {
  return {.name = "displace",
          .title = "Displace",
          .family = "geometry",
          .help = "Deforms by a stored displacement field",
          .kinds = movableKinds(),
          .parameters = {{.name = "field",
                          .type = ParameterType::file,
                          .help = "An ITK displacement field: source minus output position, in world units"}},
          .skippable = true,
          .build = build};
}

}  // namespace diptych
