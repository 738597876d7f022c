#include "core/run/plan_sources.h"

#include <algorithm>

#include "core/engine/engine_state.h"
#include "core/steps/layers/names.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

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

PlanSources sourcesOf(const Inputs& inputs) {
  PlanSources sources{.image = sourcePass(inputs.image), .placing = placingOf(inputs.image, 0)};
  const Grid& image = inputs.image.description.grid;
  if (inputs.labels) {
    const Grid& labels = inputs.labels->description.grid;
    if (!coincide(image, labels)) {
      throw Error(ErrorCode::file, inputs.labels->name + ": the labels lie on another grid than the image; resample " +
                                       "them onto it.\n  image:  " + toText(image) + "\n  labels: " + toText(labels));
    }
    sources.labels = sourcePass(*inputs.labels);
  }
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
    const double finer =
        isPlaced(layer.placing, own) && own.space == image.space ? image.spacing().x / own.spacing().x : 1;
    layer.pass = overviewOf(engine, layer.pass, std::clamp<double>(std::round(factor * finer), 1, own.size[0]));
  }
  if (sources.labels) sources.labels = shrunk(sources.labels, {factor, factor, 1});
  sources.image = overviewOf(engine, sources.image, factor);
  sources.coarseness = factor;
  return sources;
}

}  // namespace diptych::detail
