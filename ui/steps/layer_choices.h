#pragma once

#include <QString>

#include "core/workspace/branches.h"

namespace diptych {

/// Its name; for a step that has none, such as "Hillshade, step 1".
QString titleOf(const detail::LayerChoice& choice, const Recipe& recipe);
/// Such as "Hillshade, step 1".
QString stepTitle(const Recipe& recipe, std::size_t index);

}  // namespace diptych
