#include "core/engine/passes/tile.h"

namespace diptych {

kernels::Box boxOf(const Region& region) {
  kernels::Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.begin[axis] = static_cast<int>(region.begin[axis]);
    box.end[axis] = static_cast<int>(region.end[axis]);
  }
  return box;
}

kernels::View Tile::view(std::int64_t wavelength, std::int64_t frame) const {
  const Index corner{layout.begin[xAxis], layout.begin[yAxis], layout.begin[zAxis], wavelength, frame};
  std::byte* layer = memory.get() + layout.offsetOf(corner) * cellBytes();
  return kernels::View::dense(layer, boxOf(layout), channels, encoding).within(boxOf(region));
}

void copyCommon(Stream& stream, const Tile& from, const Tile& to) {
  const Region part = intersection(from.region, to.region);
  const std::size_t cell = from.cellBytes();
  if (part.empty()) return;
  if (!stream.isGpu()) return copyCells(part, cell, from.memory.get(), from.layout, to.memory.get(), to.layout);
  if (part == from.layout && part == to.layout) return stream.copy(to.memory.get(), from.memory.get(), to.bytes());

  // Slices whose rows follow on from each other go in one copy.
  const bool allRows = part.size(yAxis) == from.layout.size(yAxis) && part.size(yAxis) == to.layout.size(yAxis);
  const std::int64_t slices = allRows ? part.size(zAxis) : 1;
  forEachImage(part, [&](std::int64_t wavelength, std::int64_t frame) {
    for (std::int64_t z = part.begin[zAxis]; z < part.end[zAxis]; z += slices) {
      const Index corner{part.begin[xAxis], part.begin[yAxis], z, wavelength, frame};
      stream.copyRows(to.memory.get() + to.layout.offsetOf(corner) * cell, to.layout.size(xAxis) * cell,
                      from.memory.get() + from.layout.offsetOf(corner) * cell, from.layout.size(xAxis) * cell,
                      part.size(xAxis) * cell, part.size(yAxis) * slices);
    }
  });
}

}  // namespace diptych
