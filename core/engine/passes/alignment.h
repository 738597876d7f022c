#pragma once

#include <string>

#include "core/data/warnings.h"
#include "core/engine/passes/pass.h"

namespace diptych::detail {

/// False for a picture or a sinogram, whose cells lie nowhere in particular.
bool hasPlace(const Grid& grid);

/// From the cells of `target` to positions in a layer, through the world; or cell for cell, if they do not share one.
/// Throws a usage error if they do not meet.
Affine cellsToLayer(const std::string& name, const Grid& layer, const Grid& target, bool shareWorld,
                    Warnings& warnings);

/// The other way: from the layer's cells to positions in `source`.
Affine cellsFromLayer(const std::string& name, const Grid& layer, const Grid& source, bool shareWorld,
                      Warnings& warnings);

/// A layer on the grid of `target`, with nodata where it does not reach. A layer on the same cells is itself.
PassPtr aligned(const std::string& name, const PassPtr& layer, const Description& target, const Affine& toLayer,
                Interpolation interpolation, Warnings& warnings);

}  // namespace diptych::detail
