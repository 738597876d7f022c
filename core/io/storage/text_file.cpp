#include "core/io/storage/text_file.h"

#include "core/data/text.h"
#include "core/io/storage/file.h"
#include "core/io/storage/text_encoding.h"

namespace diptych {
namespace {

std::string readText(const std::filesystem::path& path, std::int64_t mostMegabytes) {
  const File file(path);
  if (!std::filesystem::is_regular_file(path)) throw fileError(path, "is not an ordinary file.");
  if (file.size() > mostMegabytes << 20) {
    throw fileError(path, "is larger than the " + std::to_string(mostMegabytes) + " MB that such a file may have.");
  }
  const std::string bytes = file.contents();
  std::string_view body = bytes;
  // Names of files need not be valid UTF-8, and must stay as they are.
  const std::string encoding = detail::takeEncodingMark(body);
  if (encoding == "UTF-8") return std::string(body);
  if (std::optional<std::string> text = detail::toUtf8(body, encoding)) return std::move(*text);
  throw fileError(path, "is encoded as " + encoding + ", which cannot be read.", {"Save it as UTF-8."});
}

}  // namespace

std::string readTextFile(const std::filesystem::path& path) { return readText(path, 256); }
std::string readShortTextFile(const std::filesystem::path& path) { return readText(path, 4); }

std::vector<std::string> cellsOf(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char letter : line) {
    const bool separates = !quoted && (letter == separator || (separator == ' ' && letter == '\t'));
    if (letter == '"') {
      quoted = !quoted;
    } else if (!separates) {
      cells.back() += letter;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = trimmed(join(split(cell, "\u00A0"), " "));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view line = lines.emplace_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

}  // namespace diptych
