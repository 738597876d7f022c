#include "core/view/solid_export.h"

#include <algorithm>

#include "core/view/final_patches.h"
#include "core/view/label_surfaces.h"
#include "core/view/sides.h"
#include "core/view/solid_limits.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {

std::optional<Layer> labelsOfSide(const Inputs& inputs, const Description& shown, const std::string& layer) {
  if (shown.kind == Kind::labels) return Layer::values;
  return inputs.labels && layer.empty() ? std::optional(Layer::labels) : std::nullopt;
}

std::string labelsAsStl(Engine& engine, const Inputs& inputs, const FrameRequest& request, std::size_t hostBytes,
                        const Job& job) {
  const Description data = describeSides(inputs, outline(inputs, request.recipe), request.layers).after;
  const std::optional<Layer> layer = labelsOfSide(inputs, data, request.layers.after);
  if (!layer || !isVolume(data.grid)) throw usageError("only the labels of a volume have surfaces.");
  const std::int64_t longest = std::ranges::max(data.grid.size);
  if (limitsWithin({hostBytes, SIZE_MAX, longest}, {data}).voxels < longest)
    throw usageError("the labels have more cells than the memory holds; crop or resample them first.");

  const ViewRequest all{Side::after, *layer, {}, request.frame, request.wavelength, longest, request.layers.after};
  const auto labels = finalPatches(engine, inputs, request.recipe, {all}, job).front();
  const auto surfaces =
      labelSurfacesOf(*labels, std::max(shownChannel(labels->full, request.channel), 0), request.labelLook, {}, job);
  if (surfaces.empty()) throw usageError("no label is shown, so there is no surface.");
  // 3D Slicer looks for these words.
  return stlOf(surfaces, data.grid.space == Space::patient ? "Diptych labels, mm. SPACE=LPS" : "Diptych labels");
}

}  // namespace diptych::detail
