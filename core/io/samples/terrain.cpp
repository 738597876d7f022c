#include <array>

#include "core/io/crs.h"
#include "core/io/samples/generators.h"
#include "core/io/samples/noise.h"
#include "kernels/runtime/parallel.h"

// A landscape in balance with its rivers: the more ground drains through a place, the gentler its slope. Rivers are
// routed and the land is rebuilt along them, again and again, on ever finer grids. Hillsides then rise from the final
// rivers until they meet in ridges.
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

  /// At a position in cells of the finished land.
  float between(float x, float y) const {
    const float u = (x + 0.5F) * width / fullWidth + 7.5F;
    const float v = (y + 0.5F) * width / fullWidth + 7.5F;
    const int left = static_cast<int>(u);
    const int top = static_cast<int>(v);
    const auto row = [&](int j) { return mix(at(left - 8, j - 8), at(left - 7, j - 8), u - left); };
    return mix(row(top), row(top + 1), v - top);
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
  std::vector<float> squareKilometres;  ///< That drain through each cell.
};

/// Floods the land from its outlets, lowest first, so that water finds its way out of every hollow.
Rivers route(const Land& land, int seed) {
  constexpr float levelsPerMetre = 2;
  constexpr int levels = 6000;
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
  rivers.squareKilometres.assign(cells, land.cellMetres() * land.cellMetres() / 1e6F);
  for (auto cell = rivers.order.rbegin(); cell != rivers.order.rend(); ++cell) {
    if (rivers.downstream[*cell] != *cell)
      rivers.squareKilometres[rivers.downstream[*cell]] += rivers.squareKilometres[*cell];
  }
  return rivers;
}

/// The slope of a stream that drains one square kilometre: high along a massif, low in the foothills.
float steepness(float eastKilometres, float southKilometres) {
  const float acrossRange =
      southKilometres - 3 - 0.42F * eastKilometres + 3 * fractalNoise(eastKilometres / 5, southKilometres / 5, 2, 11);
  const float massif = smoothStep(8, 0, std::abs(acrossRange));
  return (0.05F + 0.2F * massif) * (1 + 0.7F * fractalNoise(eastKilometres / 1.5F, southKilometres / 1.5F, 2, 23));
}

float slopeOf(float steepness, float squareKilometres) { return steepness / (std::sqrt(squareKilometres) + 0.22F); }

/// Routes the rivers, and moves the land `share` of the way to its balance with them.
Rivers erode(Land& land, const Land& steepnesses, int round, float share) {
  const float cellMetres = land.cellMetres();
  const int shrink = land.width / steepnesses.width;
  Rivers rivers = route(land, round);
  for (const int cell : rivers.order) {
    const int below = rivers.downstream[cell];
    const bool diagonal = std::abs(cell - below) != 1 && std::abs(cell - below) != land.width;
    const float steep = steepnesses.at(cell % land.width / shrink, cell / land.width / shrink);
    const float rise = slopeOf(steep, rivers.squareKilometres[cell]) * cellMetres * (diagonal ? 1.414F : 1);
    land.metres[cell] = below == cell ? 0 : mix(land.metres[cell], land.metres[below] + rise, share);
  }
  return rivers;
}

/// Twice as fine, bent so that no river stays straight, and roughened so that new ones can start.
Land refine(const Land& coarse) {
  const float step = 0.5F * fullWidth / coarse.width;
  return makeLand(2 * coarse.width, [&](int i, int j) {
    const auto bend = [&](int seed) { return 7 * fractalNoise(i / 14.0F, j / 14.0F, 2, coarse.width + seed); };
    const float metres = coarse.between((i + 0.5F + bend(0)) * step, (j + 0.5F + bend(5)) * step);
    return metres + step * (0.3F + metres / 500) * hashed(i, j, coarse.width);
  });
}

/// The finished grid with the rivers' beds drawn in, and all else far too high.
Land drawRivers(const Land& land, const Rivers& rivers) {
  constexpr float smallestSquareKilometres = 0.006F;
  const float step = 1.0F * fullWidth / land.width;
  Land beds = makeLand(fullWidth, [](int, int) { return 1e5F; });
  std::vector<std::array<float, 2>> places(land.metres.size());
  for (const int cell : rivers.order) {
    const int below = rivers.downstream[cell];
    if (rivers.squareKilometres[cell] < smallestSquareKilometres) continue;
    const int row = cell / land.width;
    places[cell] = {(cell % land.width + 0.5F) * step, (row + 0.5F) * step};
    // Drawn towards the place downstream, a river curves instead of stepping from cell to cell.
    for (const int axis : {0, 1}) places[cell][axis] = mix(places[cell][axis], places[below][axis], 0.55F);

    const float widening = 1.3F + 1.6F * fractalNoise(places[cell][0] / 45, places[cell][1] / 45, 2, 41);
    const float halfWidth = std::max(widening, 0.3F) * std::sqrt(rivers.squareKilometres[cell]);
    const int reach = static_cast<int>(halfWidth) + 1;
    for (const float along : {0.0F, 0.25F, 0.5F, 0.75F}) {
      const float x = mix(places[cell][0], places[below][0], along);
      const float y = mix(places[cell][1], places[below][1], along);
      const float metres = mix(land.metres[cell], land.metres[below], along);
      const float bank = 4 * (land.metres[cell] - land.metres[below]) / land.cellMetres() + 0.1F * fullCellMetres;
      for (int j = std::max<int>(y - reach + 1, 0); j <= std::min<int>(y + reach, fullHeight - 1); ++j) {
        for (int i = std::max<int>(x - reach + 1, 0); i <= std::min<int>(x + reach, fullWidth - 1); ++i) {
          const float squared = (i - x) * (i - x) + (j - y) * (j - y);
          float& bed = beds.metres[j * fullWidth + i];
          bed = std::min(bed, metres + bank * squared / (1 + 2 * halfWidth));
        }
      }
    }
  }
  return beds;
}

/// Solves |gradient| = slope outwards from the beds, by sweeping once in each diagonal direction (Zhao, 2005).
void raiseHillsides(Land& land, const Land& steepnesses) {
  const Land rises = makeLand(fullWidth / 2, [&](int i, int j) {
    const float rock = 1 + 0.6F * fractalNoise(i / 7.0F, j / 7.0F, 3, 31);
    return rock * 1.05F * slopeOf(steepnesses.between(2 * i, 2 * j), 0) * fullCellMetres;
  });
  for (int sweep = 0; sweep < 4; ++sweep) {
    const int across = sweep % 2 ? -1 : 1;
    const int down = sweep / 2 ? -1 : 1;
    for (int y = down > 0 ? 1 : fullHeight - 2; y >= 0 && y < fullHeight; y += down) {
      for (int x = across > 0 ? 1 : fullWidth - 2; x >= 0 && x < fullWidth; x += across) {
        float& metres = land.metres[y * fullWidth + x];
        const float beside = land.metres[y * fullWidth + x - across];
        const float behind = land.metres[(y - down) * fullWidth + x];
        if (std::min(beside, behind) >= metres) continue;
        const float rise = rises.metres[y / 2 * rises.width + x / 2];
        const float gap = std::abs(beside - behind);
        metres = std::min(metres, gap >= rise ? std::min(beside, behind) + rise
                                              : (beside + behind + std::sqrt(2 * rise * rise - gap * gap)) / 2);
      }
    }
  }
}

std::vector<float> generateHeights() {
  Land land = makeLand(50, [](int x, int y) { return 600 + 900 * fractalNoise(x / 6.0F, y / 6.0F, 3, 5); });
  const Land steepnesses = makeLand(
      land.width, [&](int x, int y) { return steepness(x * land.cellMetres() / 1000, y * land.cellMetres() / 1000); });
  for (const int rounds : {20, 12, 6}) {
    for (int round = 0; round < rounds; ++round) erode(land, steepnesses, round, 0.6F);
    land = refine(land);
  }
  erode(land, steepnesses, 0, 0.5F);
  const Rivers rivers = erode(land, steepnesses, 1, 1);
  land = drawRivers(land, rivers);
  raiseHillsides(land, steepnesses);
  const auto weathered = [&](int x, int y) {
    const float around = land.at(x - 1, y) + land.at(x + 1, y) + land.at(x, y - 1) + land.at(x, y + 1);
    const float relief =
        std::abs(land.at(x + 1, y) - land.at(x - 1, y)) + std::abs(land.at(x, y + 1) - land.at(x, y - 1));
    return valleyMetres + (2 * land.at(x, y) + around) / 6 +
           (0.3F + 0.15F * relief) * fractalNoise(x / 4.0F, y / 4.0F, 1, 51);
  };
  return makeLand(fullWidth, weathered).metres;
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
