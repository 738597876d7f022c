#include "core/batch/list_file.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/open.h"
#include "core/io/samples/samples.h"
#include "core/io/storage/file.h"
#include "core/io/storage/text_file.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

using Entries = std::vector<ListFile::Entry>;

ListFile::Entry entryFor(const std::string& word, const fs::path& folder) {
  fs::path written = fs::path(word).lexically_normal();
  if (!written.has_filename()) written = written.parent_path();
  const fs::path beside = folder / written;
  return {written, !isSampleName(word) && (inputExists(beside) || !inputExists(written)) ? beside : written};
}

/// With Windows' separators turned into ours, unless a file is really named so.
ListFile::Entry entryForCell(const std::string& cell, const fs::path& folder) {
  const ListFile::Entry entry = entryFor(cell, folder);
  return inputExists(entry.found) ? entry : entryFor(join(split(cell, "\\"), "/"), folder);
}

/// A class may be named like a folder, so a name with a known extension comes first, even if its file is missing.
Entries inputsAmong(const std::vector<std::string>& cells, const fs::path& folder) {
  Entries files, others;
  for (const std::string& cell : cells) {
    if (cell.empty()) continue;
    const ListFile::Entry entry = entryForCell(cell, folder);
    if (hasReadableExtension(entry.written)) {
      files.push_back(entry);
    } else if (inputExists(entry.found)) {
      others.push_back(entry);
    }
  }
  return files.empty() ? others : files;
}

/// A tab, a semicolon or a comma: the first of these that the line has outside quotes.
char separatorOf(const std::string& line) {
  const std::vector<std::string> parts = split(line, "\"");
  std::string unquoted;
  for (std::size_t i = 0; i < parts.size(); i += 2) unquoted += parts[i];
  return unquoted.find('\t') != std::string::npos ? '\t' : unquoted.find(';') != std::string::npos ? ';' : ',';
}

/// A name may hold any of the separators, so the line is tried whole before it is split.
Entries inputsIn(const std::string& line, const fs::path& folder) {
  if (const ListFile::Entry whole = entryForCell(line, folder); !isSampleName(line) && inputExists(whole.found))
    return {whole};
  if (Entries entries = inputsAmong(cellsOf(line, separatorOf(line)), folder); !entries.empty()) return entries;
  // Training sets put a blank and a class number after the name.
  const std::size_t blank = line.rfind(' ');
  if (blank == std::string::npos || !toNumber(line.substr(blank + 1))) return {};
  const std::vector<std::string> name = cellsOf(line.substr(0, blank), '\t');
  return name.size() == 1 && hasReadableExtension(name.front()) ? inputsAmong(name, folder) : Entries{};
}

}  // namespace

bool isListFile(const fs::path& path) {
  return std::ranges::count(std::array{".txt", ".lst", ".list", ".csv", ".tsv"}, extensionOf(path)) > 0;
}

ListFile readListFile(const fs::path& list) {
  ListFile result;
  const std::string text = readTextFile(list);
  int number = 0;
  for (const std::string_view raw : linesOf(text)) {
    const std::string line = trimmed(raw), where = "line " + std::to_string(++number);
    if (line.find_first_not_of(",;\t\" ") == std::string::npos || line.starts_with('#')) continue;
    const Entries inputs = inputsIn(line, list.parent_path());
    if (inputs.size() > 1) {
      throw fileError(
          list, "names '" + inputs[0].written.string() + "' and '" + inputs[1].written.string() + "' in " + where + ".",
          {"Keep one column of inputs; labels go in --labels-dir."});
    }
    if (!inputs.empty()) {
      result.entries.push_back(inputs.front());
    } else if (result.entries.empty() && line.find('/') == std::string::npos) {
      result.warnings.add({list, "names nothing that exists in " + where + ", which is taken for a heading: '" +
                                     line.substr(0, 60) + "'."});
    } else {
      result.entries.push_back(entryFor(join(split(line, "\""), ""), list.parent_path()));
    }
  }
  return result;
}

}  // namespace diptych
