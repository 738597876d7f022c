#pragma once

#include <filesystem>

namespace diptych {

/// Walks a file's elements as far as its pixels. False if it holds no image, as a report does not. Throws if an
/// element or the image is longer than the file.
bool hasWholeImage(const std::filesystem::path& path);

}  // namespace diptych
