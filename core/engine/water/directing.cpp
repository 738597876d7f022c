#include <algorithm>
#include <deque>

#include "core/engine/water/parcel_work.h"
#include "core/engine/water/parcels.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {

using namespace kernels::detail;

// A parcel is solved again whenever a flat that it shares has found a shorter way out.
void directInParcels(SlabWork& work, bool countsDownward, const Compass& compass, const std::vector<WayLengths>& rows) {
  const Parcels parcels(work.image, work.slabCells());
  const bool isWhole = parcels.count() == 1;
  std::vector<std::uint32_t> seams(isWhole ? 0 : parcels.seamCount(), unreachedFlat);
  std::vector<bool> waits(parcels.count(), true), isDone(parcels.count());
  std::deque<int> queue;
  for (int parcel = 0; parcel < parcels.count(); ++parcel) queue.push_back(parcel);

  const auto wakeAround = [&](int x, int y, int solved) {
    for (int way = 0; way < wayCount; ++way) {
      const int otherX = x + compass.cellsAlong(0, way), otherY = y + compass.cellsAlong(1, way);
      if (!parcels.contains(otherX, otherY)) continue;
      const int other = parcels.parcelAt(otherX, otherY);
      if (other == solved || waits[other] || seams[parcels.seamAt(otherX, otherY)] <= seams[parcels.seamAt(x, y)])
        continue;
      waits[other] = true;
      queue.push_back(other);
    }
  };

  for (double solved = 1; !queue.empty(); ++solved, queue.pop_front()) {
    const int parcel = queue.front();
    waits[parcel] = false;
    const Padded cells = parcels.cellsOf(parcel);
    std::vector<int> sides;
    std::vector<std::uint32_t> rim;
    if (!isWhole) {
      sides = sidesOf(cells);
      rim = parcels.rimOf(parcel, offFlat, [&](int seam) { return seams[seam]; });
    }
    const Tile filled = work.input(parcels.withRim(parcel)), codes = work.roomFor(parcels[parcel]);
    FlatDistances found;
    work.compute([&](Stream& stream) {
      found = findDirections(stream, {filled.firstView(), countsDownward}, compass, forRowsOf(codes.region, rows), rim,
                             sides, codes.firstView());
    });
    work.keep(codes);
    isDone[parcel] = found.reachAll;
    for (std::size_t side = 0; side < sides.size(); ++side) {
      std::uint32_t& known = seams[parcels.seamOf(cells, sides[side])];
      if (std::exchange(known, found.asked[side]) != found.asked[side])
        wakeAround(cells.xOf(sides[side]), cells.yOf(sides[side]), parcel);
    }
    work.job.report(solved / (solved + 2. * parcels.count()));
  }
  if (std::ranges::count(isDone, false) > 0)
    throw usageError("the way off a flat is too long to be measured.", {"Resample to larger cells first."});
}

}  // namespace diptych::detail
