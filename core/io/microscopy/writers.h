#pragma once

#include "core/io/formats.h"

namespace diptych::detail {

/// True for a name that ends in ".ome.tif" or ".ome.tiff".
bool namesOmeTiff(const std::filesystem::path& path);

}  // namespace diptych::detail
