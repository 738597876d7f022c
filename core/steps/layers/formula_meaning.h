#pragma once

#include <functional>

#include "core/data/description.h"
#include "core/steps/layers/formula_syntax.h"

namespace diptych::detail {

/// What a name stands for: a constant, some data, or neither, as with `x`.
using Referent = std::variant<std::monostate, double, const Description*>;

/// Gives `result` the quantity, unit and look that follow from the formula. Masking, shifting and averaging keep those
/// of the data, and subtracting like from like gives a change in it. Of anything else only a given `unit` is known.
void describeValues(const Terms& terms, const std::function<Referent(const std::string&)>& referentOf,
                    const std::string& unit, Description& result);

/// True if a hillshade as it is gets added to something else, or taken from it: most likely the heights were meant.
bool addsShadeToOther(const Terms& terms, const std::function<Referent(const std::string&)>& referentOf);

}  // namespace diptych::detail
