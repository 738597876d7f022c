#pragma once

#include "core/io/tags.h"

namespace diptych::detail::dicom {

/// Those that the standard names and that are text or numbers, without what is nested in sequences.
std::vector<Tag> attributesOf(const std::filesystem::path& file);

}  // namespace diptych::detail::dicom
