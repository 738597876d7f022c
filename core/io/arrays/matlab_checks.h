#pragma once

#include <filesystem>

// matio reads on where a file of version 5 ends too soon or is damaged, with whatever its memory held. These throw
// instead.
namespace diptych::detail {

/// Looks at the header and at sizes only, and inflates nothing.
void requireWholeVariables(const std::filesystem::path& path);

/// Of one variable, by its place in the file: its checksum, and that its arrays hold as many values as they claim.
void requireSoundValues(const std::filesystem::path& path, std::size_t place);

}  // namespace diptych::detail
