#include "core/view/solid_voxels.h"

#include <algorithm>
#include <cmath>

#include "core/data/colour_map.h"
#include "core/view/label_pixels.h"
#include "core/view/opacity.h"
#include "kernels/runtime/parallel.h"

namespace diptych::detail {

Voxels toVoxels(const Patch& values, const Patch* labels, const Legend& legend, const LabelLook& look,
                double labelOpacity, Vec3 middle) {
  const Grid& grid = values.description.grid;
  const Colouring::Method method = legend.colouring.method;
  const int channels = values.description.channels, channel = std::max(legend.colouring.channel, 0);
  Voxels voxels{grid.size, Affine::translation(middle * -1) * grid.indexToWorld};
  if (method == Colouring::Method::labels) {
    voxels.colours = labelPixels(values, channel, look);
    return voxels;
  }
  voxels.colours.resize(values.values.size() / channels);
  colourCells(values, legend.colouring, voxels.colours.data());
  const bool tinted = labels != nullptr && labels->values.size() == voxels.colours.size();
  const std::vector<std::uint32_t> tints = tinted ? labelPixels(*labels, 0, look) : std::vector<std::uint32_t>();
  const double tinting = std::sqrt(labelOpacity), isolating = std::max(2 * labelOpacity - 1, 0.0);
  const Density density(legend);

  constexpr std::int64_t cellsPerTask = 1 << 16;
  parallelFor(std::ssize(voxels.colours), cellsPerTask, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      std::uint32_t& colour = voxels.colours[i];
      if (colour == 0) continue;
      double dense = method == Colouring::Method::colourMap
                         ? density.of(values.values[i * channels + channel])
                         : std::max({colour & 255, colour >> 8 & 255, colour >> 16 & 255}) / 255.0;
      if (tinted) dense = std::lerp(dense, tints[i] != 0 ? 1 : 0, isolating);
      if (tinted && tints[i] != 0) colour = blend(colour, tints[i], tinting);
      colour = (colour & 0xffffffU) | std::lround(255 * dense) << 24;
    }
  });
  return voxels;
}

std::set<float> labelsIn(const Patch& labels, int channel) {
  std::set<float> found;
  float last = 0;
  for (std::size_t i = channel; i < labels.values.size(); i += labels.description.channels) {
    const float label = labels.values[i];
    if (std::exchange(last, label) != label && label != 0 && std::isfinite(label)) found.insert(label);
  }
  return found;
}

}  // namespace diptych::detail
