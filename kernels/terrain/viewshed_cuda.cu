#include "kernels/runtime/strip.cuh"
#include "kernels/terrain/viewshed_math.h"
#include "kernels/water/shared_cells.h"

namespace diptych::kernels::detail {
namespace {

constexpr int octants = 8, threadsPerOctant = 1024;

/// A block goes outward through one octant, ring by ring. Two give the same values to the line between them.
__global__ void __launch_bounds__(threadsPerOctant)
    judgeOctants(const __grid_constant__ JudgeCell judge, const Box offsets) {
  const bool alongRows = blockIdx.x < octants / 2;
  const int right = blockIdx.x % 2 * 2 - 1, down = blockIdx.x / 2 % 2 * 2 - 1;
  const auto span = [&](int axis, int sign) {
    return sign > 0 ? int2{max(offsets.begin[axis], 0), offsets.end[axis] - 1}
                    : int2{max(1 - offsets.end[axis], 0), -offsets.begin[axis]};
  };
  const int2 rings = alongRows ? span(0, right) : span(1, down), asides = alongRows ? span(1, down) : span(0, right);
  if (asides.x > asides.y) return;
  for (int ring = max(max(rings.x, asides.x), 1); ring <= rings.y; ++ring) {
    for (int aside = asides.x + threadIdx.x; aside <= min(asides.y, ring); aside += threadsPerOctant) {
      const int x = right * (alongRows ? ring : aside), y = down * (alongRows ? aside : ring);
      judge(x, y, judge.heights.load(judge.heights.offset(judge.observer.cell[0] + x, judge.observer.cell[1] + y, 0)));
    }
    __syncthreads();
  }
}

}  // namespace

void judgeOnGpu(Stream& stream, const JudgeCell& judge, const Box& offsets) {
  judgeOctants<<<octants, threadsPerOctant, 0, stream.cuda()>>>(judge, offsets);
  checkLaunch();
}

DIPTYCH_STRIPS_ON_GPU(StartViewshed);
DIPTYCH_INDICES_ON_GPU(TakeFromCells<float>);

}  // namespace diptych::kernels::detail
