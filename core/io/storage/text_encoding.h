#pragma once

#include <optional>
#include <string>
#include <string_view>

// Character sets, through ICU.
namespace diptych::detail {

/// Takes a byte-order mark off the front, and names the encoding that it stands for. Without one that is "UTF-8".
std::string takeEncodingMark(std::string_view& bytes);

/// Nothing for an encoding that ICU does not know by this name.
std::optional<std::string> toUtf8(std::string_view bytes, const std::string& encoding);

}  // namespace diptych::detail
