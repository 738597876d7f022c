#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

// Files that hold or make up other files.
namespace diptych::test {

void writeZip(const std::filesystem::path& path, const std::map<std::string, std::string>& contents);
void writeGzip(const std::filesystem::path& path, const std::string& bytes);

/// A folder with a binary grid of 2 x 2 floats, 10 wide, whose lower left corner is at (100, 200).
void writeArcInfoGrid(const std::filesystem::path& folder, const std::vector<float>& values);

}  // namespace diptych::test
