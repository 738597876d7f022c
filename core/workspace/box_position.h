#pragma once

#include "core/recipe/parameter.h"
#include "core/recipe/recipe.h"

// A step may place its box by its first cell, or by a position from 0 to 1 on each axis, but not by both.
namespace diptych::detail {

/// Sets a value, or with an empty one its default, and takes back the other way to place the box.
void setValue(Step& step, const std::vector<Parameter>& parameters, const std::string& name, const std::string& value);

/// The step's values, with the position that its first cell amounts to if it has that.
std::map<std::string, std::string> valuesInForce(const Step& step, const std::vector<Parameter>& parameters,
                                                 const Description& input);

}  // namespace diptych::detail
