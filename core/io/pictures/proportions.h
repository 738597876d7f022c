#pragma once

#include "core/data/description.h"
#include "core/io/storage/scratch.h"

// A picture file has square pixels, and a map in degrees has none.
namespace diptych::detail {

/// The size at which a map in degrees has the proportions of the ground at its centre. Any other grid keeps its own.
std::array<std::int64_t, 3> inTrueProportions(const Grid& grid);

/// A plane of uint8 or uint16 at another size: linear between cells, but the nearest for labels and beside nodata.
Bytes stretchedTo(const std::array<std::int64_t, 3>& size, const Description& plane, const std::byte* values,
                  std::size_t memoryBytes);

}  // namespace diptych::detail
