#include "core/run/plan_sources.h"

#include <algorithm>

#include "core/data/description_key.h"
#include "core/engine/engine_state.h"
#include "core/engine/passes/fused_pass.h"
#include "core/engine/passes/reprojection.h"
#include "core/io/crs.h"
#include "core/steps/layers/names.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

/// True if each cell of one grid is a cell of the other, whatever the order and the sense of their axes.
bool hasSameCells(const Grid& image, const Grid& labels) {
  const Affine toLabels = labels.indexToWorld.inverse() * image.indexToWorld;
  Grid reordered = labels;
  Affine order = Affine::scaling({0, 0, 0});
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 step = toLabels.axes[axis];
    const int along = std::abs(step.x) >= std::max(std::abs(step.y), std::abs(step.z)) ? xAxis
                      : std::abs(step.y) >= std::abs(step.z)                           ? yAxis
                                                                                       : zAxis;
    order.axes[axis][along] = step[along] < 0 ? -1 : 1;
    order.origin[along] = step[along] < 0 ? labels.size[along] - 1. : 0;
    reordered.size[axis] = labels.size[along];
  }
  reordered.indexToWorld = labels.indexToWorld * order;
  return order.determinant() != 0 && coincide(image, reordered);
}

PassPtr labelsOn(const Dataset& image, Dataset labels, const Sampling& sampling) {
  const Grid& grid = image.description.grid;
  if (const PassPtr polygons = sourcePass(labels); isPolygons(*polygons) && needsProjecting(*polygons, grid)) {
    requireMeeting(labelsLayer, *polygons, grid);
    return rasterisedOn(*polygons, grid);
  }
  Grid& own = labels.description.grid;
  if (coincide(grid, own)) return sourcePass(labels);
  const Placing placing = placingOf(labels, 1);
  Warnings shown;
  if (!isPlaced(placing, own)) own = laidOn(image.description, labelsLayer, placing, own, shown).value_or(own);
  if (coincide(grid, own)) return sourcePass(labels);

  const bool sharesWorld = own.space == grid.space && isPlaced(placing, own) &&
                           (own.crs.wkt.empty() || grid.crs.wkt.empty() || isSameCrs(own.crs, grid.crs));
  const Affine toLabels = own.indexToWorld.inverse() * grid.indexToWorld;
  const Region within = labels.description.whole();
  const Bounds reach = Bounds::of(image.description.whole()).mapped(toLabels);
  bool meets = sharesWorld;
  for (int axis = 0; axis < 3; ++axis) meets &= reach.high[axis] >= -0.5 && reach.low[axis] < within.size(axis) - 0.5;
  if (!hasSameCells(grid, own) && !(sampling.alignsLabels && meets)) {
    throw Error(ErrorCode::file, labels.name + ": the labels lie on another grid than the image; " +
                                     (meets ? "pass --align-labels to take their nearest cells."
                                            : "the two do not meet, or have no place in common.") +
                                     "\n  image:  " + toText(grid) + "\n  labels: " + toText(own));
  }
  Description output = labels.description;
  output.grid = grid;
  Fusion fusion{.produces = kernels::WarpOutput::nearestLabels, .sampler = {.labelFill = 0}};
  fusion.map.prepend(toLabels);
  const PassPtr stored = sourcePass(labels);
  return fusedPass(stored->key.with("aligned", keyOf(grid)), stored, output, std::move(fusion));
}

PassPtr overviewOf(Engine& engine, const PassPtr& input, std::int64_t factor) {
  if (factor == 1) return input;
  const Key key = input->key.with("overview", factor);
  return *engine.state().memo.obtain(key, [&] {
    const PassPtr means = shrunk(input, {factor, factor, 1});
    const auto overview = input->source->overview(factor);
    return overview ? std::make_shared<Pass>(Pass{key, means->description, input->encoding, overview}) : means;
  });
}

}  // namespace

PlanSources sourcesOf(const Inputs& inputs, const Sampling& sampling) {
  PlanSources sources{.image = sourcePass(inputs.image), .placing = placingOf(inputs.image, 0)};
  if (inputs.labels) sources.labels = labelsOn(inputs.image, *inputs.labels, sampling);
  for (auto [name, layer] : inputs.layers) {
    if (const std::string why = whyNoLayerName(name); !why.empty()) throw usageError(why);
    Grid& grid = layer.description.grid;
    Placing placing = placingOf(layer, static_cast<int>(sources.layers.size()) + 1);
    if (Warnings warnings; !isPlaced(placing, grid)) {
      if (const std::optional<Grid> onInput = laidOn(inputs.image.description, name, placing, grid, warnings)) {
        grid = *onInput;
        placing = sources.placing;
        placing.warnings = warnings;
      }
    }
    sources.layers[name] = {sourcePass(layer), placing};
  }
  return sources;
}

PlanSources coarsened(Engine& engine, PlanSources sources, std::int64_t factor) {
  const Grid& image = sources.image->description.grid;
  for (auto& [name, layer] : sources.layers) {
    const Grid& own = layer.pass->description.grid;
    if (isPolygons(*layer.pass)) continue;
    const auto width = [](const Grid& grid) { return grid.spacing().x * grid.unitLengthAt(grid.centreIndex()).x; };
    const double finer = isPlaced(layer.placing, own) && own.space == image.space ? width(image) / width(own) : 1;
    layer.pass = overviewOf(engine, layer.pass, std::clamp<double>(std::round(factor * finer), 1, own.size[0]));
  }
  if (sources.labels) sources.labels = shrunk(sources.labels, {factor, factor, 1});
  sources.image = overviewOf(engine, sources.image, factor);
  sources.coarseness = factor;
  return sources;
}

}  // namespace diptych::detail
