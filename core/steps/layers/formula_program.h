#pragma once

#include <functional>

#include "core/steps/layers/formula_syntax.h"
#include "kernels/formula/formula.h"

namespace diptych::detail {

/// Where a name's values come from. Sliders and other constants are level ramps.
using ValueSource = std::variant<kernels::detail::Ramp, kernels::detail::Reading>;

/// A program for one channel. Sums and multiples of constants and coordinates are worked out in double precision, so
/// `x - 500000.1` loses nothing. What the formula repeats is computed once, as long as the slots suffice.
kernels::detail::Program compile(const Terms& terms, const std::function<ValueSource(const Term&)>& sourceOf);

}  // namespace diptych::detail
