#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace diptych {

/// Reads a file as UTF-8, without its byte-order mark. Throws a file error.
std::string readTextFile(const std::filesystem::path& path);

/// The same, for what is never long: a recipe, a workspace, a table or a colour file.
std::string readShortTextFile(const std::filesystem::path& path);

/// Lines end as on Unix, on Windows or on an old Macintosh.
std::vector<std::string_view> linesOf(std::string_view text);

/// A row of a table, trimmed and without its quotes or the empty cells at its end. A blank stands for any run of them.
std::vector<std::string> cellsOf(std::string_view line, char separator);

}  // namespace diptych
