#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace diptych {

/// As `readTextFile`, for what is never long: a recipe, a workspace, a table or a colour file.
std::string readShortTextFile(const std::filesystem::path& path);

/// Lines end as on Unix, on Windows or on an old Macintosh.
std::vector<std::string_view> linesOf(std::string_view text);

}  // namespace diptych
