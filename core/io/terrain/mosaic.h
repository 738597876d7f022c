#pragma once

#include "core/io/open.h"

namespace diptych {

/// As `openMosaic`, before the user's overrides.
Dataset mosaicOf(const std::vector<std::filesystem::path>& tiles, const std::string& name, const OpenOptions& options);

namespace detail {
/// The files of a folder that may be tiles of a mosaic.
std::vector<std::filesystem::path> tilesIn(const std::filesystem::path& folder);
}  // namespace detail

}  // namespace diptych
