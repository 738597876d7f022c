#include "core/io/dicom/study.h"

#include <unistd.h>

#include <algorithm>
#include <unordered_map>

#include "core/data/text.h"
#include "core/io/dicom/segments.h"
#include "core/io/storage/file.h"
#include "core/io/storage/folder.h"
#include "core/io/volumes/dicom_series.h"
#include "kernels/runtime/parallel.h"

namespace diptych::detail::dicom {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

struct Scanned {
  Planes planes;
  bool imageless = false;
  std::size_t headerHash = 0;
};

/// What is left of a slice that was cut before its mark. A short note has no zero byte.
bool endsWithinPreamble(const fs::path& path) {
  const std::string head = File(path).head(132);
  return head.empty() || (head.size() < 132 && head.find('\0') != std::string::npos);
}

bool isDirectory(const FileBody& body) { return body.preface().text(storedClass) == "1.2.840.10008.1.3.10"; }
bool isNamedDicomdir(const fs::path& file) { return lowercase(file.filename()) == "dicomdir"; }

Scanned scan(const fs::path& file) {
  if (isNamedDicomdir(file)) return {};
  if (!isDicom(file)) return {.imageless = endsWithinPreamble(file)};
  const FileBody body(file);
  if (isDirectory(body)) return {};
  Planes planes = planesIn(body, body.parse());
  if (planes.empty()) return {.imageless = true};
  const std::string_view header = body.bytes().substr(0, planes.front().image->pixels.whole.offset);
  return {.planes = std::move(planes), .headerHash = std::hash<std::string_view>()(header)};
}

/// A study may hold hundreds of reports.
void warnOfEach(const Paths& files, const std::string& cause, Warnings& warnings) {
  constexpr std::size_t mostNamed = 3;
  if (files.size() > mostNamed)
    return warnings.add({files.front(), cause + " So are " + std::to_string(files.size() - 1) + " more such files."});
  for (const fs::path& file : files) warnings.add({file, cause});
}

Planes planesAmong(const Paths& files, Warnings& warnings) {
  std::vector<Scanned> scanned(files.size());
  parallelFor(std::ssize(files), 4, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t i = first; i < last; ++i) scanned[i] = scan(files[i]);
  });
  Planes planes;
  Paths imageless, copies;
  std::unordered_map<std::size_t, std::size_t> firstWithHeader;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (scanned[i].imageless) imageless.push_back(files[i]);
    if (scanned[i].planes.empty()) continue;
    const std::size_t first = firstWithHeader.try_emplace(scanned[i].headerHash, i).first->second;
    if (first != i && FileBody(files[first]).bytes() == FileBody(files[i]).bytes()) {
      copies.push_back(files[i]);
    } else {
      std::ranges::move(scanned[i].planes, std::back_inserter(planes));
    }
  }
  warnOfEach(imageless, "holds no image, and is left out.", warnings);
  warnOfEach(copies, "is a copy of another file, and is left out.", warnings);
  return planes;
}

Paths filesBelow(const fs::path& folder) {
  Paths all;
  visitSubfolders(folder, [&](const Paths& files) {
    std::ranges::copy_if(files, std::back_inserter(all), [](const fs::path& file) {
      return extensionOf(file) == ".dcm" || !hasReadableExtension(file);
    });
    return false;
  });
  return all;
}

/// A disc's names may be shown in either case. Only files within its folder are matched.
Paths filesListedIn(const fs::path& directory, const DataSet& top, Warnings& warnings) {
  const fs::path folder = directory.has_parent_path() ? directory.parent_path() : ".";
  std::map<std::string, fs::path> present;
  for (const Paths& files : {filesIn(folder), filesBelow(folder)}) {
    for (const fs::path& file : files) present[lowercase(file.lexically_relative(folder))] = file;
  }
  std::set<fs::path> listed;
  Paths missing;
  for (const DataSet& record : top.items(directoryRecords)) {
    const std::string name = join(record.words(referencedFile), "/");
    if (const auto found = present.find(lowercase(name)); found != present.end()) {
      listed.insert(found->second);
    } else if (!name.empty()) {
      missing.push_back(folder / name);
    }
  }
  warnOfEach(missing, "is listed in the DICOMDIR, and is missing.", warnings);
  return {listed.begin(), listed.end()};
}

Error noImageError(const FileBody& body, const DataSet& top) {
  const std::string kind = nameOfUid(top.has(sopClass) ? top.text(sopClass) : body.preface().text(storedClass));
  const auto mentions = [&](const char* word) { return kind.find(word) != std::string::npos; };
  if (top.has(rows) && !mentions("Spectroscopy"))
    return fileError(body.path(), "has the header of an image, but no pixels.", {"Export it with its pixel data."});
  const bool isNoImage = mentions("Spectroscopy") || (mentions("Storage") && !mentions("Image Storage"));
  return fileError(body.path(),
                   isNoImage ? "holds no image: its class is " + kind + "." : "holds no image, or is cut short.");
}

Planes planesAt(const fs::path& path, Warnings& warnings) {
  if (fs::is_directory(path)) {
    Planes top = planesAmong(filesIn(path), warnings);
    return top.empty() ? planesAmong(filesBelow(path), warnings) : top;
  }
  const FileBody body(path);
  const DataSet top = body.parse();
  if (isDirectory(body) || top.has(directoryRecords)) return planesAmong(filesListedIn(path, top, warnings), warnings);
  Planes planes = planesIn(body, top);
  if (planes.empty()) throw noImageError(body, top);
  return planes;
}

}  // namespace

std::vector<Series> seriesIn(const fs::path& path, Warnings& warnings) {
  return withSegmentsApart(sortIntoSeries(planesAt(path, warnings)));
}

bool suggestsDicom(const fs::path& file) {
  return extensionOf(file) == ".dcm" || (!hasReadableExtension(file) && !isNamedDicomdir(file) && isDicom(file));
}

bool visitSubfolders(const fs::path& folder, const std::function<bool(const Paths&)>& visit) {
  std::error_code ignored;
  std::set<fs::path> seen{fs::canonical(folder, ignored)};  // Links may lead in circles.
  Paths waiting = foldersIn(folder);
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    const fs::path next = waiting[i];
    // A disk's "lost+found" is closed to its users.
    if (access(next.c_str(), R_OK | X_OK) != 0 || !seen.insert(fs::canonical(next, ignored)).second) continue;
    if (visit(filesIn(next))) return true;
    std::ranges::copy(foldersIn(next), std::back_inserter(waiting));
  }
  return false;
}

}  // namespace diptych::detail::dicom
