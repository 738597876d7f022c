#include "core/engine/water/viewshed_pass.h"

#include <algorithm>
#include <numeric>

#include "core/engine/paging/slab_work.h"
#include "core/engine/water/parcels.h"

namespace diptych::detail {
namespace {

void lookAround(SlabWork& work, const kernels::detail::Observer& observer) {
  const Parcels parcels(work.image, work.slabCells());
  const Region own = parcels[parcels.parcelAt(observer.cell[0], observer.cell[1])];
  std::vector<int> outward(parcels.count());
  std::iota(outward.begin(), outward.end(), 0);
  std::ranges::sort(outward, {}, [&](int parcel) {
    const Region region = parcels[parcel];
    return std::pair(std::abs(region.begin[yAxis] - own.begin[yAxis]),
                     std::abs(region.begin[xAxis] - own.begin[xAxis]));
  });

  std::vector<float> seams(parcels.seamCount());
  for (std::size_t i = 0; i < outward.size(); ++i) {
    const Tile heights = work.input(parcels[outward[i]]), seen = work.roomFor(heights.region);
    const kernels::detail::Padded cells = parcels.cellsOf(outward[i]);
    const std::vector<int> sides = sidesOf(cells);
    const std::vector<float> rim = parcels.rimOf(outward[i], 0.F, [&](int seam) { return seams[seam]; });
    std::vector<float> horizons;
    work.compute([&](Stream& stream) {
      horizons = findSeen(stream, heights.firstView(), observer, rim, sides, seen.firstView());
    });
    for (std::size_t side = 0; side < sides.size(); ++side) seams[parcels.seamOf(cells, sides[side])] = horizons[side];
    work.keep(seen);
    work.job.report((i + 1.) / outward.size());
  }
}

}  // namespace

PassPtr viewshedPass(const Chain& chain, Key key, const Description& output,
                     const kernels::detail::Observer& observer) {
  const PassPtr heights = chain.image();
  return slabWorkPass(chain.engine(), heights->key.with("viewshed", key), output, {heights}, {4, 8},
                      [observer](SlabWork& work) { lookAround(work, observer); });
}

}  // namespace diptych::detail
