#include "core/io/pictures/plain_pictures.h"
#include "core/io/read_formats.h"

namespace diptych::detail {

std::vector<ReadFormat> rasterFormats() {
  return {
      {{"ESRI ASCII grid", {".asc"}}, diptych::newAsciiGridReader},
      {{"Elevation models", {".hgt", ".dem", ".dt0", ".dt1", ".dt2", ".vrt"}}, newGdalReader},
      {{"Erdas Imagine", {".img"}}, newGdalReader, "EHFA_HEADER_TAG"},
      {{"ESRI and ENVI binary grids", {".bil", ".flt", ".bsq", ".bip"}}, newGdalReader},
      {{"XYZ grid", {".xyz"}}, newGdalReader},
      {{"GeoPackage", {".gpkg"}}, newGdalReader},
      {{"SAGA grid", {".sdat"}}, newGdalReader},
      {{"Surfer grid", {".grd"}}, newGdalReader},
      {{"Packed elevation models", {".zip", ".hgt.gz", ".tif.gz", ".asc.gz", ".xyz.gz", ".dem.gz"}}, newGdalReader},
      {{"BMP with bit fields", {".bmp"}}, newBitFieldBmpReader, "", hasBitFields},
      {{"BMP", {".bmp"}}, newGdalReader},
      {{"WebP", {".webp"}}, newGdalReader},
      {{"GIF", {".gif"}}, newGdalReader, "GIF8"},
      {{"PNM", {".pgm", ".ppm", ".pbm", ".pnm"}}, newPnmReader},
  };
}

}  // namespace diptych::detail
