#include <algorithm>

#include "kernels/terrain/viewshed_math.h"
#include "kernels/water/arrays.h"

namespace diptych::kernels::detail {
namespace {

DIPTYCH_VECTORISED void judgeRow(const JudgeCell& shared, const Box& offsets, int down, std::vector<float>& row) {
  const JudgeCell judge = shared;  // A copy that no store can alias.
  const int first = offsets.begin[0], end = offsets.end[0], own = down == 0 ? 1 : 0;
  const auto [x, y] = judge.observer.cell;
  decodeChannel(judge.heights, judge.heights.offset(x + first, y + down, 0), end - first, row.data());
  const float* heights = row.data();
  for (int across = std::max(first, own); across < end; ++across) judge(across, down, heights[across - first]);
  for (int across = std::min(end, 0) - 1; across >= first; --across) judge(across, down, heights[across - first]);
}

/// The observer's row, and then those on either side of it, outward.
void judgeOnCpu(const JudgeCell& judge, const Box& offsets) {
  const auto judgeRows = [&](int from, int end, int step) {
    std::vector<float> row(offsets.size(0));
    for (int down = from; (end - down) * step > 0; down += step) judgeRow(judge, offsets, down, row);
  };
  judgeRows(std::max(offsets.begin[1], 0), std::min(offsets.end[1], 1), 1);
  parallelFor(2, 1, [&](std::int64_t first, std::int64_t last) {
    if (first == 0) judgeRows(std::max(offsets.begin[1], 1), offsets.end[1], 1);
    if (last == 2) judgeRows(std::min(offsets.end[1], 0) - 1, offsets.begin[1] - 1, -1);
  });
}

}  // namespace

std::vector<float> findSeen(Stream& stream, const View& heights, const Observer& observer,
                            const std::vector<float>& rimHorizons, const std::vector<int>& asked, const View& output) {
  const Padded cells{output.box};
  const DeviceArray<float> horizons(stream, cells.count());
  stream.fill(horizons.data(), 0, cells.count() * sizeof(float));
  horizons.setRim(cells, 0, rimHorizons);
  forEachStrip(stream, output.box, StartViewshed{heights, output, observer});
  Box offsets;
  for (int axis = 0; axis < 2; ++axis) {
    offsets.begin[axis] = std::max(output.box.begin[axis] - observer.cell[axis], -observer.reach);
    offsets.end[axis] = std::min(output.box.end[axis] - observer.cell[axis], observer.reach + 1);
  }
  const JudgeCell judge{heights, output, observer, cells, horizons.data()};
  if (offsets.size(0) > 0 && offsets.size(1) > 0)
    stream.isGpu() ? judgeOnGpu(stream, judge, offsets) : judgeOnCpu(judge, offsets);
  return horizons.take(asked);
}

}  // namespace diptych::kernels::detail
