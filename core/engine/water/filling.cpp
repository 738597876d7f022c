#include <algorithm>
#include <numeric>

#include "core/engine/water/parcel_work.h"
#include "core/engine/water/parcels.h"
#include "kernels/labels/blobs_math.h"

namespace diptych::detail {
namespace {

using kernels::detail::AtCell;
using kernels::detail::Padded;
using kernels::detail::Saddle;

/// Kruskal's order: calls `join(saddle, root, other root)` for each that links two sets, and joins them if it says so.
template <class Join>
std::vector<int> joinLowestFirst(std::vector<Saddle>& saddles, int places, const Join& join) {
  std::ranges::sort(saddles, {}, &Saddle::height);
  std::vector<int> roots(places);
  std::iota(roots.begin(), roots.end(), 0);
  const kernels::detail::Forest sets{roots.data()};
  for (const Saddle& saddle : saddles) {
    const int from = sets.rootOf(saddle.from), to = sets.rootOf(saddle.to);
    if (from != to && join(saddle, from, to)) sets.join(from, to);
  }
  for (int& root : roots) root = sets.rootOf(root);
  return roots;
}

/// Parcels share a line with those after them, so that any two neighbours lie in one.
Region sharing(const Region& parcel, const Region& image) {
  Region grown = parcel;
  ++grown.end[xAxis];
  ++grown.end[yAxis];
  return intersection(grown, image);
}

/// Adds the saddles that matter between a parcel's seams. Place 0 is the outside, and place n + 1 seam n.
void addSaddles(SlabWork& work, const Parcels& parcels, int parcel, bool countsDownward, std::vector<Saddle>& all) {
  const Tile heights = work.input(sharing(parcels[parcel], work.image));
  const Padded cells{boxOf(heights.region)};
  const std::vector<int> sides = sidesOf(cells);
  std::vector<Saddle> saddles;
  work.compute([&](Stream& stream) {
    saddles = kernels::detail::saddlesBetween(stream, {heights.firstView(), countsDownward}, sides);
  });
  for (int side = 0; side < std::ssize(sides); ++side) {
    const int x = cells.xOf(sides[side]), y = cells.yOf(sides[side]);
    if (!parcels.contains(x - 1, y - 1) || !parcels.contains(x + 1, y + 1)) saddles.push_back({0, side + 1, -INFINITY});
  }
  const auto placeOf = [&](int own) { return own == 0 ? 0 : parcels.seamOf(cells, sides[own - 1]) + 1; };
  joinLowestFirst(saddles, static_cast<int>(sides.size()) + 1, [&](const Saddle& saddle, int, int) {
    all.push_back({placeOf(saddle.from), placeOf(saddle.to), saddle.height});
    return true;
  });
}

/// For each place, the highest saddle on its lowest way out.
std::vector<double> levelsOf(std::vector<Saddle> saddles, int places) {
  std::vector<double> levels(places, NAN);
  levels[0] = -INFINITY;
  // A set that has found its way out takes no more in, so its level stays with its root.
  const std::vector<int> roots = joinLowestFirst(saddles, places, [&](const Saddle& saddle, int from, int to) {
    if (std::isnan(levels[from]) && std::isnan(levels[to])) return true;
    for (const int set : {from, to}) {
      if (std::isnan(levels[set])) levels[set] = saddle.height;
    }
    return false;
  });
  for (int place = 0; place < places; ++place) levels[place] = levels[roots[place]];
  return levels;
}

}  // namespace

void fillInParcels(SlabWork& work, bool countsDownward) {
  const Parcels parcels(work.image, work.slabCells());
  if (parcels.count() == 1) {
    const Tile heights = work.input(work.image), filled = work.roomFor(work.image);
    work.compute([&](Stream& stream) {
      kernels::detail::fillSinks(stream, {heights.firstView(), countsDownward}, {}, filled.firstView());
    });
    return work.keep(filled);
  }

  std::vector<Saddle> saddles;
  saddles.reserve(parcels.seamCount());
  for (int parcel = 0; parcel < parcels.count(); ++parcel) {
    addSaddles(work, parcels, parcel, countsDownward, saddles);
    work.job.report(0.5 * (parcel + 1) / parcels.count());
  }
  const std::vector<double> levels = levelsOf(std::move(saddles), parcels.seamCount() + 1);

  // With its sides at their levels, a parcel fills as if water left there.
  for (int parcel = 0; parcel < parcels.count(); ++parcel) {
    const Region region = sharing(parcels[parcel], work.image);
    const Tile heights = work.input(region), filled = work.roomFor(region);
    const Padded cells{boxOf(region)};
    std::vector<AtCell<double>> raised;
    for (const int cell : sidesOf(cells)) {
      const double level = levels[parcels.seamOf(cells, cell) + 1];
      if (std::isfinite(level)) raised.push_back({cell, level});
    }
    work.compute(
        [&](Stream& stream) { fillSinks(stream, {heights.firstView(), countsDownward}, raised, filled.firstView()); });
    work.keep(filled);
    work.job.report(0.5 + 0.5 * (parcel + 1) / parcels.count());
  }
}

}  // namespace diptych::detail
