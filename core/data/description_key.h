#pragma once

#include "core/data/description.h"
#include "core/data/key.h"

namespace diptych::detail {

// Keys of everything in these that a step could act on.

Key keyOf(const Affine& map);
Key keyOf(const Encoding& encoding);
Key keyOf(const Grid& grid);
Key keyOf(const Description& description);

}  // namespace diptych::detail
