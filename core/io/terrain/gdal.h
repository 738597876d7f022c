#pragma once

#include <gdal.h>

#include <filesystem>
#include <memory>

#include "core/data/description.h"
#include "kernels/runtime/error.h"

// GDAL, set up for local files only, and the translation between its terms and ours.
namespace diptych {

constexpr double metresPerSurveyFoot = 1200.0 / 3937;

/// Registers the drivers, and takes away GDAL's ways to reach the network or run code. Call it before any use.
void startGdal();
/// Keeps GDAL's block cache, which the whole process shares, within a part of a memory budget.
void limitGdalCache(std::size_t memoryBytes);

struct GdalCloser {
  void operator()(GDALDatasetH dataset) const { GDALClose(dataset); }
};
using GdalDataset = std::unique_ptr<void, GdalCloser>;

/// Null if GDAL cannot open it.
GdalDataset openWithGdal(const std::string& name);
/// This thread's last failure, in GDAL's words.
std::string gdalCause();

namespace detail {
/// The first sign since this thread's last call that GDAL could not read a part of a file, though it may have gone on.
std::string takeGdalLoss();
}  // namespace detail

GDALDataType gdalTypeOf(ValueType type);
Crs crsOf(OGRSpatialReferenceH handle);

/// GDAL's six numbers measure from the outer corner of the first cell.
using GeoTransform = std::array<double, 6>;
Affine affineOf(const GeoTransform& transform);
GeoTransform geoTransformOf(const Affine& indexToWorld);

}  // namespace diptych
