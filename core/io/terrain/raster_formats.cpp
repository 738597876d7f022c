#include "core/io/read_formats.h"

namespace diptych::detail {

std::vector<ReadFormat> rasterFormats() {
  return {
      {{"ESRI ASCII grid", {".asc"}}, newAsciiGridReader},
      {{"Elevation models", {".hgt", ".dem", ".dt0", ".dt1", ".dt2", ".vrt"}}, newGdalReader},
      {{"BMP", {".bmp"}}, newGdalReader},
  };
}

}  // namespace diptych::detail
