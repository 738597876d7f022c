#pragma once

#include <string>

namespace diptych::detail {

/// A parameter's choice as it is shown: "Delay and sum" for "das".
std::string titleOfChoice(const std::string& choice);

}  // namespace diptych::detail
