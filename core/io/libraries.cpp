#include "core/io/libraries.h"

#include <gdal.h>
#include <itkConfigure.h>

namespace diptych {

std::vector<std::string> fileLibraryVersions() {
  return {"ITK " ITK_VERSION_STRING "." + std::to_string(ITK_VERSION_PATCH),
          std::string("GDAL ") + GDALVersionInfo("RELEASE_NAME")};
}

}  // namespace diptych
