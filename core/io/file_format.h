#pragma once

#include <string>
#include <vector>

namespace diptych {

/// A format as a file dialog lists it.
struct FileFormat {
  std::string name;
  std::vector<std::string> extensions;  ///< In lower case and with their dots; the usual one first.
};

/// Where the channels of a .npy array are.
enum class Layout { channelsLast, channelsFirst };

}  // namespace diptych
