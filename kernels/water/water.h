#pragma once

#include <vector>

#include "kernels/runtime/stream.h"
#include "kernels/water/padded.h"

// Where water goes, on a plane of at most 2^30 cells. That may be one tile of a larger raster: the box of the output is
// then the tile, inputs reach one cell further, and what happens beyond it is given for the places of its rim, or
// is empty. Each call waits for the stream.
namespace diptych::kernels::detail {

struct Heights {
  View values;
  bool countDownward = false;
};

/// A cell of a tile, by its number in `Padded`, and something that is known of it.
template <class T>
struct AtCell {
  int cell;
  T value;
};

/// The lowest way between two places leads over this height, which counts upward.
struct Saddle {
  int from, to;
  double height;
};

/// Water leaves beyond the box of the heights and at nodata. Cells in `raised` first get these heights, counted upward.
void fillSinks(Stream& stream, const Heights& heights, const std::vector<AtCell<double>>& raised, const View& output);

/// All that a tile adds to the ways between the cells along its sides, which are given in any order. Place 0 is
/// nodata, and place n the nth of them.
std::vector<Saddle> saddlesBetween(Stream& stream, const Heights& heights, const std::vector<int>& cells);

/// For each way, up to its opposite, from the cells of one row.
struct WayLengths {
  std::array<float, 4> nearness;       ///< In proportion to one over the length, and at least 1.
  std::array<std::uint32_t, 4> steps;  ///< In proportion to the length, and at least 1.
};

/// Of a cell that is not on a flat, and of one from which no way off its flat is known.
constexpr std::uint32_t offFlat = 0, unreachedFlat = 0xFFFF0000;

struct FlatDistances {
  std::vector<std::uint32_t> asked;
  bool reachAll = true;
};

/// Writes D8 codes for a filled surface. There is one `WayLengths` for all rows, or one for each of the output's.
/// Returns how far the `asked` cells are from their flats' outlets.
FlatDistances findDirections(Stream& stream, const Heights& filled, const Compass& compass,
                             const std::vector<WayLengths>& rows, const std::vector<std::uint32_t>& rimDistances,
                             const std::vector<int>& asked, const View& output);

struct Directions {
  View codes;
  Compass compass;
};

/// What cells pass on. Sums stay below 2^55.
using Flow = unsigned long long;

/// Writes `unit` times the sum of the weights that drain through each cell. There is one weight for all rows, or one
/// for each of the output's. Returns the sums at the `asked` cells, which is all that an output without memory gets.
std::vector<Flow> accumulate(Stream& stream, const Directions& directions, const std::vector<Flow>& rowWeights,
                             double unit, const std::vector<Flow>& rimFlows, const std::vector<int>& asked,
                             const View& output);

/// Writes Strahler's order as bytes, and the code itself where nothing flows. What enters from the rim has at least 1.
void orderStreams(Stream& stream, const Directions& directions, const std::vector<Flow>& rimOrders, const View& output);

/// Gives each cell the first of `marks` on its way down, itself included, that is not nodata.
void carryUpstream(Stream& stream, const Directions& directions, const View& marks, const std::vector<double>& rimMarks,
                   const View& output);

}  // namespace diptych::kernels::detail
