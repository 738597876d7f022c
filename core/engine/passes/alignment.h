#pragma once

#include <string>

#include "core/data/warnings.h"
#include "core/engine/passes/pass.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {

/// False for a picture or a sinogram, whose cells lie nowhere in particular.
bool hasPlace(const Grid& grid);

/// For data with no place that cannot be laid on another's cells.
Error otherSize(const std::string& name, const Grid& layer, const Grid& data);

/// From the cells of `target` to positions in a layer, through the world. Throws a usage error if they do not meet.
Affine cellsToLayer(const std::string& name, const Grid& layer, const Grid& target, Warnings& warnings);
/// The other way: from the layer's cells to positions in `source`.
Affine cellsFromLayer(const std::string& name, const Grid& layer, const Grid& source, Warnings& warnings);
/// True if such a map only shifts, reverses or permutes whole cells.
bool copiesCells(const Affine& map, const Grid& from);

/// A layer on the grid of `target`, with nodata where it does not reach. A layer on the same cells is itself.
PassPtr aligned(const std::string& name, const PassPtr& layer, const Description& target, const Affine& toLayer,
                Interpolation interpolation, Warnings& warnings);
/// The same for a layer that `needsProjecting`.
PassPtr alignedThroughCrs(const std::string& name, const PassPtr& layer, const Description& target,
                          Interpolation interpolation, Warnings& warnings);

}  // namespace diptych::detail
