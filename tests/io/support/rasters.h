#pragma once

#include <gdal.h>

#include <array>
#include <optional>

#include "tests/io/support/datasets.h"

// Rasters written and read by GDAL alone.
namespace diptych::test {

struct Raster {
  int width = 4, height = 3, bands = 1;
  GDALDataType type = GDT_Float32;
  Values values;  ///< As stored, with the bands interleaved.
  std::optional<std::array<double, 6>> transform = {{500000, 10, 0, 4000000, 0, -10}};
  std::string crs = "EPSG:32610";  ///< When read, "AUTHORITY:CODE" or else the name.
  std::optional<double> nodata;

  /// The same with nodata as NaN.
  Values valid() const;
};

/// `adjust` sees the dataset before it is copied to the driver.
void writeRaster(const std::filesystem::path& path, const Raster& raster, const std::vector<std::string>& options = {},
                 const std::string& driver = "GTiff", const std::function<void(GDALDatasetH)>& adjust = {});
Raster readRaster(const std::string& name);
/// An item of a file's IMAGE_STRUCTURE metadata, such as "COMPRESSION".
std::string structureOf(const std::filesystem::path& path, const std::string& key);

/// A VRT of 4 x 3 cells with one source. The last two go into its band's element.
std::string vrtOver(const std::string& source, const std::string& bandAttributes = "", const std::string& extra = "");

/// What `gdaldem MODE INPUT [COLOURS] ARGUMENTS...` computes.
Raster gdaldem(const std::string& mode, const std::filesystem::path& input, const std::vector<std::string>& arguments,
               const std::string& colours = {});

/// Runs `gdalwarp ARGUMENTS INPUT OUTPUT`, and reads the result.
Raster gdalwarp(const std::string& arguments, const std::filesystem::path& input, const std::filesystem::path& output);

/// A plane that rises by so much per cell to the right and per cell upwards.
Values plane(int width, int height, double rightward, double upward, double base = 100);

}  // namespace diptych::test
