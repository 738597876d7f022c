#include "core/view/deformed_grid.h"

#include <algorithm>
#include <cmath>

#include "core/run/preview.h"

namespace diptych {
namespace {

/// A place in the result, and the source's coordinate there in grid lines.
struct Node {
  Vec3 world;
  double level;
};

/// Adds the pieces of the contours at whole levels that cross a triangle.
void addContours(std::array<Node, 3> nodes, std::vector<Segment>& segments) {
  if (std::isnan(nodes[0].level + nodes[1].level + nodes[2].level)) return;
  std::ranges::sort(nodes, {}, &Node::level);
  const auto& [low, middle, high] = nodes;
  const auto crossing = [](const Node& a, const Node& b, double level) {
    return a.world + (b.world - a.world) * ((level - a.level) / (b.level - a.level));
  };
  // Lines that crowd more closely than this would be one blot.
  constexpr int mostLines = 3;
  for (int line = 0; line < mostLines; ++line) {
    const double level = std::ceil(low.level) + line;
    if (!(level < high.level)) break;
    segments.push_back({crossing(low, high, level),
                        level < middle.level ? crossing(low, middle, level) : crossing(middle, high, level)});
  }
}

}  // namespace

std::vector<Segment> deformedGrid(const Patch& displacement, const Camera& camera, double spacing) {
  if (displacement.values.empty()) return {};
  const Grid& grid = displacement.description.grid;
  const int channels = displacement.description.channels;
  const int thin = axisAlong(grid, camera.normal());
  const int across = thin == 0 ? 1 : 0, down = thin == 2 ? 1 : 2;
  const std::int64_t width = grid.size[across], height = grid.size[down];
  const double cellsPerLine = spacing * length(camera.right) / grid.spacing()[across];
  const auto stride = static_cast<std::int64_t>(std::max(1.0, cellsPerLine / 4));

  std::vector<Segment> segments;
  for (const Vec3 pixel : {camera.right, camera.down}) {
    const auto nodeAt = [&](std::int64_t x, std::int64_t y) {
      x = std::min(x, width - 1);
      y = std::min(y, height - 1);
      Vec3 index;
      index[across] = x;
      index[down] = y;
      const Vec3 world = grid.indexToWorld(index);
      Vec3 source = world;
      for (int c = 0; c < std::min(channels, 3); ++c) source[c] += displacement.values[(y * width + x) * channels + c];
      return Node{world, dot(source, pixel) / dot(pixel, pixel) / spacing};
    };
    for (std::int64_t y = 0; y + 1 < height; y += stride) {
      for (std::int64_t x = 0; x + 1 < width; x += stride) {
        const Node first = nodeAt(x, y), last = nodeAt(x + stride, y + stride);
        addContours({first, nodeAt(x + stride, y), last}, segments);
        addContours({first, nodeAt(x, y + stride), last}, segments);
      }
    }
  }
  return segments;
}

}  // namespace diptych
