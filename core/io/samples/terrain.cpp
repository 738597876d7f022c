#include <array>

#include "core/io/crs.h"
#include "core/io/samples/generators.h"
#include "core/io/samples/noise.h"
#include "kernels/runtime/parallel.h"

// A landscape in balance with its rivers: the more ground drains through a place, the gentler its slope. Rivers are
// routed and the land is rebuilt along them, again and again, on ever finer grids.
namespace diptych {
namespace {

constexpr int fullWidth = 1600;
constexpr int fullHeight = 1200;
constexpr float fullCellMetres = 10;
constexpr float valleyMetres = 620;

struct Land {
  int width = 0, height = 0;
  std::vector<float> metres;  ///< Above the outlet.

  float cellMetres() const { return fullCellMetres * fullWidth / width; }
  float at(int x, int y) const { return metres[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)]; }

  float between(float x, float y) const {
    const int left = static_cast<int>(x + 8) - 8;
    const int top = static_cast<int>(y + 8) - 8;
    const auto row = [&](int j) { return mix(at(left, j), at(left + 1, j), x - left); };
    return mix(row(top), row(top + 1), y - top);
  }
};

template <class Height>
Land makeLand(int width, Height heightAt) {
  Land land{width, width * fullHeight / fullWidth};
  land.metres.resize(static_cast<std::size_t>(width) * land.height);
  parallelFor(land.height, 16, [&](std::int64_t first, std::int64_t last) {
    for (int y = first; y < last; ++y) {
      for (int x = 0; x < width; ++x) land.metres[y * width + x] = heightAt(x, y);
    }
  });
  return land;
}

/// Where each cell drains to, and the cells in an order in which each comes after that one.
struct Rivers {
  std::vector<int> downstream, order;
};

/// Floods the land from its outlets, lowest first, so that water finds its way out of every hollow.
Rivers route(const Land& land, int seed) {
  constexpr float levelsPerMetre = 4;
  constexpr int levels = 20000;
  const int cells = land.width * land.height;
  Rivers rivers{std::vector<int>(cells, -1)};
  rivers.order.reserve(cells);
  std::vector<std::vector<int>> shore(levels);
  std::vector<float> bestFall(cells, -1e9F);
  int level = 0;
  const auto reach = [&](int cell) {
    shore[std::clamp(static_cast<int>(land.metres[cell] * levelsPerMetre), level, levels - 1)].push_back(cell);
  };
  for (const int outlet : {cells - land.width * 3 / 4, land.width * (land.height / 4 + 1) - 1}) {
    rivers.downstream[outlet] = outlet;
    reach(outlet);
  }

  constexpr float flooded = 1e9F;
  for (; level < levels; ++level) {
    for (std::size_t next = 0; next < shore[level].size(); ++next) {
      const int cell = shore[level][next];
      const int x = cell % land.width;
      const int y = cell / land.width;
      rivers.order.push_back(cell);
      bestFall[cell] = flooded;
      for (int j = std::max(y - 1, 0); j <= std::min(y + 1, land.height - 1); ++j) {
        for (int i = std::max(x - 1, 0); i <= std::min(x + 1, land.width - 1); ++i) {
          const int neighbour = j * land.width + i;
          if (bestFall[neighbour] == flooded || rivers.downstream[neighbour] == neighbour) continue;
          if (rivers.downstream[neighbour] < 0) reach(neighbour);
          // Chance keeps the rivers from following the grid's eight directions.
          const float chance = (0.5F + hashed(cell, neighbour, seed)) * (i != x && j != y ? 0.707F : 1);
          const float fall = (land.metres[neighbour] - land.metres[cell]) * chance;
          if (fall <= bestFall[neighbour]) continue;
          bestFall[neighbour] = fall;
          rivers.downstream[neighbour] = cell;
        }
      }
    }
  }
  return rivers;
}

/// The slope of a stream that drains one square kilometre: high along a massif, low in the foothills.
float steepness(float eastKilometres, float southKilometres) {
  const float acrossRange =
      southKilometres - 3 - 0.42F * eastKilometres + 3 * fractalNoise(eastKilometres / 5, southKilometres / 5, 2, 11);
  const float massif = smoothStep(8, 0, std::abs(acrossRange));
  return (0.035F + 0.2F * massif) * (1 + 0.7F * fractalNoise(eastKilometres / 1.5F, southKilometres / 1.5F, 2, 23));
}

void erode(Land& land, int rounds, float share) {
  const float cellKilometres = land.cellMetres() / 1000;
  const Land steep = makeLand(
      land.width, [&](int x, int y) { return steepness((x + 0.5F) * cellKilometres, (y + 0.5F) * cellKilometres); });
  for (int round = 0; round < rounds; ++round) {
    const Rivers rivers = route(land, round);
    std::vector<float> area(land.metres.size(), cellKilometres * cellKilometres);
    for (auto cell = rivers.order.rbegin(); cell != rivers.order.rend(); ++cell) {
      area[rivers.downstream[*cell]] += area[*cell];
    }
    for (const int cell : rivers.order) {
      const int below = rivers.downstream[cell];
      if (below == cell) {
        land.metres[cell] = 0;
        continue;
      }
      const bool diagonal = std::abs(cell - below) != 1 && std::abs(cell - below) != land.width;
      const float scree = 0.12F + 3.2F * steep.metres[cell];
      const float slope = std::min(steep.metres[cell] / std::sqrt(area[cell]), scree);
      const float balanced = land.metres[below] + slope * land.cellMetres() * (diagonal ? 1.414F : 1);
      // Large rivers reach their balance at once; hillsides keep some of their shape.
      land.metres[cell] = mix(land.metres[cell], balanced, mix(share, 1, smoothStep(0, 0.3F, area[cell])));
    }
  }
}

/// Twice as fine, bent a little and roughened where it is steep, so that new gullies can start.
Land refine(const Land& coarse, float roughness) {
  const int seed = coarse.width;
  return makeLand(2 * coarse.width, [&](int x, int y) {
    const float u = x / 2.0F - 0.25F + 0.7F * smoothNoise(x / 7.0F, y / 7.0F, seed);
    const float v = y / 2.0F - 0.25F + 0.7F * smoothNoise(x / 7.0F + 0.5F, y / 7.0F + 0.5F, seed + 1);
    const std::array around{coarse.between(u - 0.4F, v - 0.4F), coarse.between(u + 0.4F, v + 0.4F),
                            coarse.between(u - 0.4F, v + 0.4F), coarse.between(u + 0.4F, v - 0.4F)};
    const float relief = std::abs(around[0] - around[1]) + std::abs(around[2] - around[3]);
    const float mean = (around[0] + around[1] + around[2] + around[3]) / 4;
    return mean + roughness * relief * fractalNoise(x / 4.0F, y / 4.0F, 2, seed + 2);
  });
}

std::vector<float> generateHeights() {
  Land land = makeLand(100, [](int x, int y) { return 600 + 500 * fractalNoise(x / 16.0F, y / 16.0F, 4, 5); });
  erode(land, 30, 0.6F);
  for (const int rounds : {10, 5, 2}) {
    land = refine(land, 0.5F);
    erode(land, rounds, 0.35F);
  }
  land = refine(land, 0.12F);
  for (float& metres : land.metres) metres += valleyMetres;
  return std::move(land.metres);
}

}  // namespace

Inputs terrainSample() {
  Description description{.kind = Kind::elevation, .quantity = "height", .unit = "m", .metresPerValue = 1};
  // In the open Atlantic, so that nobody takes it for a real place.
  description.grid = {.size = {fullWidth, fullHeight, 1}, .space = Space::ground, .crs = parseCrs("EPSG:32626")};
  description.grid.indexToWorld =
      Affine::translation({492005, 5105995, 0}) * Affine::scaling({fullCellMetres, -fullCellMetres, 1});
  return {generatedDataset(description, generateHeights)};
}

}  // namespace diptych
