#pragma once

#include "kernels/labels/blobs.h"
#include "kernels/runtime/atomics.h"

// Union-find over all cells at once, after Komura (2015). A cell's parent is never a later cell, so whatever order
// threads run in, a blob's root ends up as its first cell.
namespace diptych::kernels {

/// These return the value that was there.
DIPTYCH_PORTABLE int lowerTo(int& shared, int value) {
#ifdef __CUDA_ARCH__
  return atomicMin(&shared, value);
#else
  int old = std::atomic_ref(shared).load(std::memory_order_relaxed);
  while (value < old && !std::atomic_ref(shared).compare_exchange_weak(old, value, std::memory_order_relaxed)) {
  }
  return old;
#endif
}

DIPTYCH_PORTABLE int countUp(int& shared) { return detail::addShared(shared, 1); }
DIPTYCH_PORTABLE int peek(int& shared) { return detail::readShared(shared); }

namespace detail {

/// Sets that any number of threads may join at once. A root is its own parent, or has a negative one.
struct Forest {
  int* parents;

  DIPTYCH_PORTABLE int rootOf(int cell) const {
    for (int parent = peek(parents[cell]); parent >= 0 && parent != cell; parent = peek(parents[cell])) {
      const int grandparent = peek(parents[parent]);
      if (grandparent >= 0 && grandparent < parent) lowerTo(parents[cell], grandparent);
      cell = parent;
    }
    return cell;
  }

  DIPTYCH_PORTABLE void join(int a, int b) const {
    for (a = rootOf(a), b = rootOf(b); a != b;) {
      const int later = larger(a, b), earlier = smaller(a, b), was = lowerTo(parents[later], earlier);
      if (was == later) return;
      a = rootOf(was);
      b = rootOf(earlier);
    }
  }
};

}  // namespace detail

/// A blob's ends are kept negated, so that both of its corners only ever go down.
struct BlobCell {
  enum class Stage { start, join, count, number, measure };
  Stage stage;
  View labels;
  double background;
  int* parents;  ///< Once numbered, a root holds -1 - its blob's number.
  int* counter;
  Blob* blobs;

  DIPTYCH_PORTABLE int rootOf(int cell) const { return detail::Forest{parents}.rootOf(cell); }
  DIPTYCH_PORTABLE void join(int a, int b) const { detail::Forest{parents}.join(a, b); }

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const int width = labels.box.end[0], height = labels.box.end[1], cell = (z * height + y) * width + x;
    const double label = labels.loadStored(labels.offset(x, y, z));
    if (label == background) return;
    const auto same = [&](int dx, int dy, int dz) {
      return labels.box.contains(x + dx, y + dy, z + dz) &&
             labels.loadStored(labels.offset(x + dx, y + dy, z + dz)) == label;
    };
    const bool continuesRun = same(-1, 0, 0);
    if (stage == Stage::start) {
      parents[cell] = continuesRun ? cell - 1 : cell;
    } else if (stage == Stage::join) {
      // Where two runs touch along several cells, the first of them is enough.
      if (same(0, -1, 0) && !(continuesRun && same(-1, -1, 0))) join(cell, cell - width);
      if (same(0, 0, -1) && !(continuesRun && same(-1, 0, -1))) join(cell, cell - width * height);
    } else if (stage == Stage::measure) {
      if (continuesRun && same(1, 0, 0)) return;
      Box& box = blobs[-1 - peek(parents[rootOf(cell)])].box;
      const Int3 at{x, y, z};
      for (int axis = 0; axis < 3; ++axis) {
        if (at[axis] < peek(box.begin[axis])) lowerTo(box.begin[axis], at[axis]);
        if (-1 - at[axis] < peek(box.end[axis])) lowerTo(box.end[axis], -1 - at[axis]);
      }
    } else if (parents[cell] == cell) {
      const int number = countUp(*counter);
      if (stage == Stage::count) return;
      parents[cell] = -1 - number;
      blobs[number] = {label, {{x, y, z}, {0, 0, 0}}, cell};
    }
  }
};

}  // namespace diptych::kernels
