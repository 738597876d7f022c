#pragma once

#include "kernels/runtime/parallel.h"
#include "kernels/runtime/strip.h"
#include "kernels/runtime/tiling.h"

namespace diptych::kernels::detail {

using CpuStrip = Strip<256, 1>;

template <class Work>
DIPTYCH_VECTORISED void workOnStrips(const Work& shared, const Tiling& strips, unsigned first, unsigned last) {
  const Work work = shared;  // A copy that no store can alias.
  for (unsigned number = first; number < last; ++number) {
    const Box cells = strips.brick(number);
    work(CpuStrip{cells.begin[0], cells.begin[1], cells.begin[2], cells.size(0)});
  }
}

template <class Work>
DIPTYCH_VECTORISED void workOnIndices(const Work& shared, int first, int last) {
  const Work work = shared;
  for (int index = first; index < last; ++index) work(index);
}

template <class Work>
void forEachStrip(Stream& stream, const Box& box, const Work& work) {
  constexpr int stripsPerTask = 32;
  if (box.cells() == 0) return;
  if (stream.isGpu()) return forEachStripOnGpu(stream, box, work);
  const Tiling strips(box, {CpuStrip::capacity, 1, 1});
  parallelFor(strips.bricks(), stripsPerTask,
              [&](std::int64_t first, std::int64_t last) { workOnStrips(work, strips, first, last); });
}

template <class Work>
void forEachIndex(Stream& stream, int count, const Work& work) {
  constexpr int mostTasks = 64, leastPerTask = 16;
  if (count == 0) return;
  if (stream.isGpu()) return forEachIndexOnGpu(stream, count, work);
  parallelFor(count, count / mostTasks + leastPerTask,
              [&](std::int64_t first, std::int64_t last) { workOnIndices(work, first, last); });
}

#define DIPTYCH_STRIPS(Work) template void forEachStrip(Stream&, const Box&, const Work&)

}  // namespace diptych::kernels::detail
