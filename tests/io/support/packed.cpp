#include "tests/io/support/packed.h"

#include <cpl_vsi.h>

#include <algorithm>
#include <stdexcept>

#include "tests/support/files.h"

namespace diptych::test {
namespace {

void writeThroughGdal(const std::string& name, const std::string& bytes) {
  VSILFILE* file = VSIFOpenL(name.c_str(), "wb");
  if (!file || VSIFWriteL(bytes.data(), 1, bytes.size(), file) != bytes.size() || VSIFCloseL(file) != 0)
    throw std::runtime_error("cannot write " + name);
}

template <class T>
std::string bigEndian(const std::vector<T>& values) {
  std::string bytes;
  for (const T& value : values) {
    const auto* first = reinterpret_cast<const char*>(&value);
    std::reverse_copy(first, first + sizeof value, std::back_inserter(bytes));
  }
  return bytes;
}

}  // namespace

void writeZip(const std::filesystem::path& path, const std::map<std::string, std::string>& contents) {
  for (const auto& [name, bytes] : contents) writeThroughGdal("/vsizip/" + (path / name).string(), bytes);
}

void writeGzip(const std::filesystem::path& path, const std::string& bytes) {
  writeThroughGdal("/vsigzip/" + path.string(), bytes);
}

void writeArcInfoGrid(const std::filesystem::path& folder, const std::vector<float>& values) {
  std::filesystem::create_directory(folder);
  std::string header(308, '\0');
  header.replace(0, 7, "GRID1.2");
  header.replace(16, 4, bigEndian<int>({2}));                // Floats.
  header.replace(256, 16, bigEndian<double>({10, 10}));      // A cell.
  header.replace(288, 20, bigEndian<int>({1, 1, 2, 1, 2}));  // One block of 2 x 2.
  writeFile(folder / "hdr.adf", header);
  writeFile(folder / "dblbnd.adf", bigEndian<double>({100, 200, 120, 220}));
  writeFile(folder / "sta.adf", bigEndian<double>({1, 4, 2, 1}));
  // Lengths and offsets count words of 16 bits.
  const auto withPreamble = [](const std::string& body) {
    const int words = static_cast<int>(100 + body.size()) / 2;
    return bigEndian<int>({0x270A, -1004, 0, 0, 0, 0, words}) + std::string(72, '\0') + body;
  };
  writeFile(folder / "w001001x.adf", withPreamble(bigEndian<int>({50, 8})));
  writeFile(folder / "w001001.adf", withPreamble(bigEndian<short>({8}) + bigEndian(values)));
}

}  // namespace diptych::test
