#pragma once

#include "kernels/water/water.h"

// How a cell gathers what reaches it, in any order, and what it then passes on.
namespace diptych::kernels::detail {

struct SumRule {
  using Word = Flow;

  DIPTYCH_PORTABLE static Flow gathered(Flow sum, Flow arriving) { return sum + arriving; }
  DIPTYCH_PORTABLE static Flow passed(Flow sum) { return sum; }
};

/// The state is twice the highest order so far, plus one if that has arrived more than once.
struct StrahlerRule {
  using Word = unsigned short;

  DIPTYCH_PORTABLE static Flow gathered(Flow state, Flow order) {
    return order > state / 2 ? 2 * order : order == state / 2 ? state | 1 : state;
  }
  DIPTYCH_PORTABLE static Flow passed(Flow state) { return larger<Flow>(state / 2 + state % 2, 1); }
};

}  // namespace diptych::kernels::detail
