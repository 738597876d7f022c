#pragma once

#include "core/io/formats.h"

// GeoPackage, GeoJSON and shapefiles.
namespace diptych::detail {

/// The best first.
const std::vector<FileFormat>& vectorFormats();
/// By its extension alone.
bool namesVectorFormat(const std::filesystem::path& path);

/// True for a file in such a format that holds no raster, and for a zip that holds shapefiles and no raster.
bool isVectorFile(const std::filesystem::path& path);
/// The layers of such a file that may hold polygons.
std::vector<SeriesChoice> polygonLayersOf(const std::filesystem::path& path);
/// Reads all the polygons of such a file, as labels over a `PolygonSource`.
Dataset openPolygons(const std::filesystem::path& path, const OpenOptions& options);

/// Writes labels as polygons; and heights as lines, if they are those that their description's contours ask for.
WriterHandle newVectorWriter();
/// A shapefile, and the files beside it that are part of it.
std::vector<std::filesystem::path> shapefilePartsOf(const std::filesystem::path& path);

}  // namespace diptych::detail
