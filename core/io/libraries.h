#pragma once

#include <string>
#include <vector>

namespace diptych {

/// The main file libraries with their versions, such as "GDAL 3.13.0".
std::vector<std::string> fileLibraryVersions();

}  // namespace diptych
