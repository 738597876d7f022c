#include "core/io/libraries.h"

#include <H5public.h>
#include <gdal.h>
#include <itkConfigure.h>

namespace diptych {

std::vector<std::string> fileLibraryVersions() {
  return {"ITK " ITK_VERSION_STRING "." + std::to_string(ITK_VERSION_PATCH),
          std::string("GDAL ") + GDALVersionInfo("RELEASE_NAME"), "HDF5 " H5_PACKAGE_VERSION};
}

}  // namespace diptych
