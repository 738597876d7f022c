#include "core/io/terrain/tile.h"

#include <algorithm>
#include <cmath>

#include "core/data/height_unit.h"
#include "core/data/text.h"
#include "core/io/maps/crs_transform.h"
#include "core/io/overrides.h"
#include "core/io/storage/file.h"
#include "core/io/terrain/chosen_band.h"
#include "core/io/terrain/mosaic.h"
#include "core/io/terrain/raster_reader.h"

namespace diptych::detail {
namespace {

/// How far, in cells, a tile may be from the lattice at either end.
constexpr double slack = 0.01;

Vec3 lowCornerOf(const Grid& grid) {
  return grid.indexToWorld(grid.centreIndex()) -
         Vec3{grid.spacing().x * grid.size[0] / 2, grid.spacing().y * grid.size[1] / 2, 0};
}

double fullTurnIn(const Crs& crs) { return 360 / crs.unit; }

/// Where tiles leave more than half of the globe empty between them, those to the west continue beyond 180 degrees.
void joinAcrossAntimeridian(std::vector<Tile>& tiles) {
  const Crs& crs = tiles.front().description.grid.crs;
  if (!crs.geographic) return;
  std::vector<Grid*> grids;
  grids.reserve(tiles.size());
  for (Tile& tile : tiles) grids.push_back(&tile.description.grid);
  std::ranges::sort(grids, {}, [](const Grid* grid) { return lowCornerOf(*grid).x; });
  double east = lowCornerOf(*grids.front()).x;
  for (auto next = grids.begin(); next != grids.end(); ++next) {
    const double west = lowCornerOf(**next).x;
    if (west - east > fullTurnIn(crs) / 2) {
      std::for_each(grids.begin(), next, [&](Grid* grid) { grid->indexToWorld.origin.x += fullTurnIn(crs); });
      return;
    }
    east = std::max(east, west + (*next)->spacing().x * (*next)->size[0]);
  }
}

bool isCoarser(const Grid& grid, const Grid& other, int axis) {
  return (grid.spacing()[axis] / other.spacing()[axis] - 1) * grid.size[axis] > slack;
}

/// Each axis takes its cells from the first of the finest tiles.
Grid latticeOf(const std::vector<Tile>& tiles) {
  Grid lattice = tiles.front().description.grid;
  for (const int axis : {xAxis, yAxis}) {
    const Grid* finest = &tiles.front().description.grid;
    for (const Tile& tile : tiles) {
      if (isCoarser(*finest, tile.description.grid, axis)) finest = &tile.description.grid;
    }
    lattice.indexToWorld.axes[axis][axis] = (axis == xAxis ? 1 : -1) * finest->spacing()[axis];
    lattice.indexToWorld.origin[axis] = finest->indexToWorld.origin[axis];
  }
  return lattice;
}

Region cellsOn(const Grid& tile, const Grid& lattice) {
  const Affine toLattice = lattice.indexToWorld.inverse() * tile.indexToWorld;
  const Vec3 first = toLattice({-0.5, -0.5, 0}), last = toLattice({tile.size[0] - 0.5, tile.size[1] - 0.5, 0});
  Region cells;
  for (const int axis : {xAxis, yAxis}) {
    const auto cellAt = [](double edge) {
      return static_cast<std::int64_t>(std::ceil(std::clamp(edge - slack, -1e15, 1e15)));
    };
    cells = cells.with(axis, cellAt(std::min(first[axis], last[axis])), cellAt(std::max(first[axis], last[axis])));
  }
  return cells;
}

/// The cells of a lattice, which is along the world's axes, that cover an extent.
Grid cellsAround(const Extent& extent, Grid lattice) {
  const Affine toLattice = lattice.indexToWorld.inverse();
  Vec3 first;
  for (const int axis : {xAxis, yAxis}) {
    const auto [low, high] = std::minmax({toLattice(extent.low)[axis], toLattice(extent.high)[axis]});
    first[axis] = std::round(low);
    lattice.size[axis] = std::llround(high) - std::llround(low) + 1;
  }
  lattice.indexToWorld.origin = lattice.indexToWorld(first);
  return lattice;
}

}  // namespace

Dataset openTile(const RasterFile& file, const OpenOptions& options) {
  Dataset tile = datasetOver(newRasterReader(file), file.onDisk, options);
  tile.name = file.path;
  chooseBand(tile, options);
  if (Encoding& encoding = tile.description.encoding; options.nodata) {
    const std::optional<double> stored = storedNodata(*options.nodata, encoding.type);
    encoding.hasNodata = stored.has_value();
    encoding.nodata = stored.value_or(0);
  }
  return tile;
}

Error misfitError(const Tile& tile, const std::string& cause, const Remedy& remedy) {
  return fileError(tile.file.path, cause + ", so it cannot join a mosaic.", remedy);
}

Region cellsWithin(const Grid& tile, const Grid& mosaic) {
  Grid joined = needsReprojecting(tile.crs, mosaic.crs) ? cellsAround(extentIn(tile, mosaic.crs), mosaic) : tile;
  if (mosaic.crs.geographic && cellsOn(tile, mosaic).begin[xAxis] < 0)
    joined.indexToWorld.origin.x += fullTurnIn(mosaic.crs);
  return cellsOn(joined, mosaic);
}

void placeForeignTiles(std::vector<Tile>& tiles, Warnings& warnings) {
  const Grid& first = tiles.front().description.grid;
  std::vector<const Tile*> foreign;
  for (Tile& tile : tiles) {
    Description& own = tile.description;
    if (own.grid.crs == first.crs) continue;
    const ProjectedExtent extent = extentIn(own.grid, first.crs);
    if (extent.empty() || extent.partial) throw misfitError(tile, "has no place in " + first.crs.name);
    if (own.kind == Kind::elevation && own.holdsHeights()) own.metresPerValue = metresPerHeight(own);
    tile.foreignGrid = std::exchange(own.grid, cellsAround(extent, first));
    tile.leastCheapFactor = 0;
    foreign.push_back(&tile);
  }
  if (foreign.empty()) return;
  const std::string who = foreign.size() > 1 ? "and " + std::to_string(foreign.size() - 1) + " more have" : "has";
  warnings.add({foreign.front()->file.path,
                who + " another CRS than the first tile, and the mosaic reprojects to " + first.crs.name + ".",
                {"If they only spell it differently, pass --crs.", Remedy::Setting::crs}});
}

Grid layOut(std::vector<Tile>& tiles, Warnings& warnings) {
  for (const Tile& tile : tiles) {
    const auto& axes = tile.description.grid.indexToWorld.axes;
    if (axes[0].y != 0 || axes[1].x != 0) throw misfitError(tile, "is rotated");
  }
  joinAcrossAntimeridian(tiles);
  Grid grid = latticeOf(tiles);
  Region all = cellsOn(tiles.front().description.grid, grid);
  for (const Tile& tile : tiles) {
    const Region cells = cellsOn(tile.description.grid, grid);
    for (const int axis : {xAxis, yAxis})
      all = all.with(axis, std::min(all.begin[axis], cells.begin[axis]), std::max(all.end[axis], cells.end[axis]));
  }
  grid.indexToWorld.origin = grid.indexToWorld({1.0 * all.begin[xAxis], 1.0 * all.begin[yAxis], 0});
  grid.size = {all.size(xAxis), all.size(yAxis), 1};

  for (Tile& tile : tiles) {
    const Grid& own = tile.description.grid;
    tile.cells = cellsOn(own, grid);
    tile.fromMosaic = own.indexToWorld.inverse() * grid.indexToWorld;
    tile.resampled = isCoarser(own, grid, xAxis) || isCoarser(own, grid, yAxis);
    const Vec3 start = tile.fromMosaic({1.0 * tile.cells.begin[xAxis], 1.0 * tile.cells.begin[yAxis], 0});
    if (!tile.resampled && std::hypot(start.x - std::round(start.x), start.y - std::round(start.y)) > slack)
      throw misfitError(tile, "has cells off the first tile's lattice");
  }
  if (const auto coarse = std::ranges::find_if(tiles, &Tile::resampled); coarse != tiles.end()) {
    const std::int64_t others = std::ranges::count_if(tiles, &Tile::resampled) - 1;
    warnings.add(
        {coarse->file.path, (others > 0 ? "and " + std::to_string(others) + " more have" : "has") +
                                std::string(" larger cells than the finest tile, and the mosaic resamples to ") +
                                toText(grid.spacing().x, 6) + " x " + toText(grid.spacing().y, 6) + "."});
  }
  for (Tile& tile : tiles) tile.resampled |= tile.foreignGrid.has_value();
  return grid;
}

TileIndex::TileIndex(const std::vector<Tile>& tiles) {
  for (const Tile& tile : tiles) {
    width_ = std::max(width_, tile.cells.size(xAxis));
    height_ = std::max(height_, tile.cells.size(yAxis));
  }
  for (std::size_t i = 0; i < tiles.size(); ++i)
    byRowAndColumn_.insert({{tiles[i].cells.begin[yAxis] / height_, tiles[i].cells.begin[xAxis] / width_}, i});
}

std::vector<std::size_t> TileIndex::around(const Region& cells) const {
  std::vector<std::size_t> found;
  // A tile is filed under its first cell, and may reach into the next row and column.
  for (std::int64_t row = cells.begin[yAxis] / height_ - 1; row * height_ < cells.end[yAxis]; ++row) {
    const auto end = byRowAndColumn_.upper_bound({row, (cells.end[xAxis] - 1) / width_});
    for (auto tile = byRowAndColumn_.lower_bound({row, cells.begin[xAxis] / width_ - 1}); tile != end; ++tile)
      found.push_back(tile->second);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace diptych::detail
