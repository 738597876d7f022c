#include "core/io/storage/text_file.h"

#include "core/data/text.h"
#include "core/io/storage/file.h"

namespace diptych {
namespace {

void appendUtf8(std::string& text, char32_t code) {
  const int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(following == 0 ? code : 0xFF80 >> following | code >> 6 * following);
  for (int i = following - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

/// Spreadsheets and PowerShell save text this way.
std::string fromUtf16(std::string_view bytes, bool bigEndian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + bigEndian]) | static_cast<unsigned char>(bytes[at + !bigEndian]) << 8;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >> 10 == 0x36 && at + 3 < bytes.size()) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    appendUtf8(text, code);
  }
  return text;
}

std::string readText(const std::filesystem::path& path, std::int64_t mostMegabytes) {
  const File file(path);
  if (!std::filesystem::is_regular_file(path)) throw fileError(path, "is not an ordinary file.");
  if (file.size() > mostMegabytes << 20) {
    throw fileError(path, "is larger than the " + std::to_string(mostMegabytes) + " MB that such a file may have.");
  }
  std::string text = file.contents();
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return fromUtf16(std::string_view(text).substr(2), text[0] == '\xFE');
  }
  return text;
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
