#include "core/workspace/folder/naming.h"

#include <algorithm>
#include <cctype>

#include "core/io/side_cars.h"
#include "core/io/storage/file.h"

namespace diptych::detail {
namespace {

namespace fs = std::filesystem;

/// With none, for a scan that is a folder.
std::vector<std::string> everyExtension() {
  std::vector<std::string> extensions{""};
  for (const FileFormat& format : readableFormats()) {
    for (std::string extension : format.extensions) {
      extensions.push_back(extension);
      std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::toupper(letter); });
      extensions.push_back(extension);
    }
  }
  return extensions;
}

bool isSeparator(char letter) { return std::string_view("_-. ").find(letter) != std::string_view::npos; }

}  // namespace

std::string Naming::partnerOf(const BatchItem& item) const {
  const std::string inside = within.empty() ? "" : within.string() + "/";
  const fs::path name = item.stem.starts_with(inside) ? item.stem.substr(inside.size()) : item.stem;
  const std::string stem = folder / name.parent_path() / (before + name.filename().string() + after);
  if (inputExists(stem + extension)) return stem + extension;
  static const std::vector<std::string> others = everyExtension();
  for (const std::string& other : others) {
    std::string path = stem + other;
    if (path != item.input && !isSideCar(path) && inputExists(path) && !isPairedFolder(path)) return path;
  }
  return stem + extension;
}

bool Naming::suitsBatch(const fs::path& root) const {
  return within.empty() && before.empty() && after.empty() && folder / "" != root / "";
}

std::optional<Naming> namingOf(const std::string& partner, const BatchItem& item) {
  const fs::path path = partner.ends_with('/') ? fs::path(partner).parent_path() : fs::path(partner);
  if (!path.is_absolute()) return std::nullopt;
  const std::string file = path.filename(), own = fs::path(item.stem).filename();
  const std::string stem = file == own ? file : stemOf(path);
  Naming naming{
      .folder = path.parent_path(), .within = fs::path(item.stem).parent_path(), .extension = file.substr(stem.size())};
  if (stem.starts_with(own) && (stem == own || isSeparator(stem[own.size()]))) {
    naming.after = stem.substr(own.size());
  } else if (stem.ends_with(own) && isSeparator(stem[stem.size() - own.size() - 1])) {
    naming.before = stem.substr(0, stem.size() - own.size());
  } else {
    return std::nullopt;
  }
  while (!naming.within.empty() && naming.within.filename() == naming.folder.filename()) {
    naming.within = naming.within.parent_path();
    naming.folder = naming.folder.parent_path();
  }
  return naming;
}

}  // namespace diptych::detail
