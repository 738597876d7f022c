#pragma once

#include "core/steps/declare.h"

// Choosing frames and wavelengths by lists such as "700,750..800". Here a span takes all within it, and draws nothing.
namespace diptych {

Parameter listParameter(std::string name, std::string help, std::string unit);

/// The positions of the values that a parameter lists, in its order; or all, if it is not set.
std::vector<std::int64_t> chooseAmong(const Arguments& arguments, const std::string& name,
                                      const std::vector<double>& values, double tolerance);

/// 0, 1, 2 and so on.
std::vector<double> countUpTo(std::int64_t count);

/// By the step's `wavelengths`.
std::vector<std::int64_t> chosenWavelengths(const StepContext& step);

}  // namespace diptych
