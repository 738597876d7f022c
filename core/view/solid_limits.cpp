#include "core/view/solid_limits.h"

#include <algorithm>

#include "kernels/runtime/host_memory.h"

namespace diptych::detail {

SolidLimits limitsWithin(const SolidRoom& room, const std::vector<Description>& data) {
  constexpr double colourBytes = 4;
  // Beside the values: the labels, their tints, and the colours of the old view and the new.
  constexpr double furtherHostBytes = sizeof(float) + 3 * colourBytes;
  // A million heights are about one to a pixel, and pins are looked for among them all.
  constexpr std::int64_t finestMesh = 1024;
  const double hostBytes = room.hostBytes > 0 ? room.hostBytes : hostMemoryBytes() / 2;
  const auto fits = [&](std::int64_t limit) {
    double onHost = 0, inGraphics = 0;
    for (const Description& one : data) {
      double cells = 1;
      for (const std::int64_t size : one.grid.size) cells *= divideUp(size, divideUp(size, limit));
      onHost += cells * (one.channels * sizeof(float) + furtherHostBytes);
      inGraphics += cells * colourBytes;
    }
    return onHost <= hostBytes && inGraphics <= room.graphicsBytes;
  };
  std::int64_t longest = 1;
  for (const Description& one : data) longest = std::max(longest, std::ranges::max(one.grid.size));
  const auto largest = [&](std::int64_t least, std::int64_t most) {
    std::int64_t limit = std::min(longest, most);
    while (limit > least && !fits(limit)) --limit;
    return std::max(limit, least);
  };

  SolidLimits limits;
  if (std::ranges::any_of(data, [](const Description& one) { return isVolume(one.grid); })) {
    limits.voxels = largest(limits.voxels, room.longestVolumeSide);
  } else {
    limits.mesh = largest(limits.mesh, finestMesh);
    limits.drape = largest(limits.drape, room.longestPictureSide);
  }
  return limits;
}

}  // namespace diptych::detail
