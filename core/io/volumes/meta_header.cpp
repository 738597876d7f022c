#include "core/io/volumes/meta_header.h"

#include "core/data/text.h"
#include "core/io/storage/file.h"
#include "core/io/storage/text_file.h"

namespace diptych {
namespace {

constexpr std::size_t longestName = 250;

/// "LIST" alone is a file for each step along the last axis, and "LIST 2D" one for each plane.
int axesPerFileOf(const std::string& value, int axes, const std::filesystem::path& path) {
  const std::string rest = lowercase(trimmed(value.substr(4)));
  if (rest.empty()) return axes - 1;
  const int given = rest[0] - '0';
  if (value.size() > 20 || rest.size() > 2 || given < 1 || given > axes)
    throw cutShortError(path, "its LIST has no number of axes");
  return given;
}

}  // namespace

MetaHeader readMetaHeader(const std::filesystem::path& path) {
  const std::string head = File(path).head(1 << 20);
  MetaHeader header;
  std::error_code ignored;
  int axes = 0;
  for (const std::string_view line : linesOf(head)) {
    const std::size_t separator = header.isList ? line.size() : std::min(line.find_first_of("=:"), line.size());
    const std::string name = trimmed(line.substr(0, separator));
    const std::string value = trimmed(line.substr(std::min(separator + 1, line.size())));
    if (name.empty() && value.empty()) continue;
    if (separator > longestName) throw fileError(path, "has a name of more than 250 characters in its header.");
    if (header.isList) {
      header.dataFiles.push_back(path.parent_path() / name);
    } else if (name.find("NDims") != std::string::npos) {
      axes = value.size() == 1 ? value[0] - '0' : 0;
      if (axes < 1 || axes > 5) throw fileError(path, "has '" + value.substr(0, 20) + "' axes; 1 to 5 can be read.");
    } else if (name == "ElementDataFile") {
      if (value.find('%') != std::string::npos)
        throw fileError(path, "names its data files by a pattern.", {"Use LIST."});
      header.bytes = static_cast<std::int64_t>(std::min(head.find('\n', line.end() - head.data()), head.size()) + 1);
      header.isList = value.starts_with("LIST");
      if (!header.isList && lowercase(value) != "local") header.dataFiles = {path.parent_path() / value};
      if (!header.dataFiles.empty() && !is_regular_file(header.dataFiles.front(), ignored)) {
        throw fileError(path, "keeps its values in '" + value.substr(0, longestName) + "', and there is no such file.");
      }
      if (!header.isList) return header;
      header.axesPerFile = axesPerFileOf(value, axes, path);
    }
  }
  if (!header.isList) throw cutShortError(path, "its header has no ElementDataFile");
  return header;
}

}  // namespace diptych
