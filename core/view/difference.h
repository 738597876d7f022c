#pragma once

#include "core/run/preview.h"

namespace diptych {

/// After minus before on after's cells, each against the cell of before that holds its centre; NaN where none does.
/// For `allColours` it is the difference of the colour that changed most. Cyclic values take the short way round.
Patch differenceOf(const Patch& before, const Patch& after, int channel);

}  // namespace diptych
