#pragma once

#include "core/io/open.h"

namespace diptych {

/// As `openMosaic`, before the user's overrides.
Dataset mosaicOf(const std::vector<std::filesystem::path>& tiles, const std::string& name, const OpenOptions& options);

namespace detail {

/// In the metadata of a mosaic: the names of its tiles.
constexpr const char* tilesKey = "tiles";

/// The cells of a mosaic whose centres lie within one of its tiles.
Region cellsWithin(const Grid& tile, const Grid& mosaic);

/// True for an archive or a GeoPackage that holds other things than rasters.
bool isContainerOfOtherThings(const std::filesystem::path& file);
bool isArcInfoGrid(const std::filesystem::path& folder);

/// The files of a folder that may be tiles of a mosaic; if it has none, those of its subfolders.
std::vector<std::filesystem::path> tilesIn(const std::filesystem::path& folder);

}  // namespace detail

}  // namespace diptych
