#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace diptych {

/// The columns of a table that hold numbers.
struct NumberTable {
  std::vector<std::vector<std::string>> headings;  ///< The lines above the rows that have a cell for each column.
  std::vector<std::string> titles;                 ///< The other lines above them.
  std::vector<std::vector<double>> rows;
};

/// Reads a table as people and spreadsheets save it: with commas, semicolons, tabs or spaces, decimal points or
/// commas, quotes, titles and blank lines. Throws a file error that names a line which does not fit the rest.
NumberTable readNumberTable(const std::filesystem::path& path);

}  // namespace diptych
