#pragma once

#include <string>
#include <vector>

#include "core/recipe/recipe.h"

namespace diptych {

namespace detail {

/// True for what a name may hold after its first letter.
bool continuesName(char letter);

}  // namespace detail

/// Why a layer cannot have this name, or nothing if it can. Whether another has it already is not asked.
std::string whyNoLayerName(const std::string& name);
/// The layers that a step's parameters name, without its `from`. A wrong step names none.
std::vector<std::string> layersUsedBy(const Step& step);

}  // namespace diptych
