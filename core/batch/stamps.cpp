#include "core/batch/stamps.h"

#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "core/io/archives/archive.h"
#include "core/io/channel_files.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

fs::path absoluteName(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

Files labelsAndLayersOf(const BatchItem& item) {
  Files files = filesNamedBy(item.labels);
  for (const auto& [name, layer] : item.layers) std::ranges::copy(filesNamedBy(layer), std::back_inserter(files));
  return files;
}

}  // namespace

std::string fingerprintOf(const std::string& text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001B3;
  return std::to_string(hash);
}

std::string stampOf(const Files& files) {
  std::string text;
  for (const fs::path& file : files) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) status = {};
    for (const std::int64_t number : {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec})
      text += std::to_string(number) + " ";
  }
  return fingerprintOf(text);
}

Files filesNamedBy(const std::string& input) {
  if (input.empty()) return {};
  std::error_code failure;
  const fs::file_status status = fs::status(input, failure);
  if (!fs::exists(status)) {
    const std::optional<Record> record = findRecord(input);
    return record ? Files{record->file} : channelFilesOf(input);
  }
  if (!fs::is_directory(status)) return {input};
  Files files;
  for (const auto& entry : fs::recursive_directory_iterator(input, fs::directory_options::skip_permission_denied)) {
    if (entry.is_regular_file(failure)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::vector<std::string> otherFilesRead(const BatchItem& item, const Files& read) {
  std::set<fs::path> known;
  for (const Files& files : {filesNamedBy(item.input), labelsAndLayersOf(item)}) {
    for (const fs::path& file : files) known.insert(absoluteName(file));
  }
  const fs::path folder = absoluteName(item.input).parent_path();
  std::vector<std::string> others;
  for (const fs::path& file : read) {
    const fs::path name = absoluteName(file), within = name.lexically_relative(folder);
    if (known.insert(name).second) others.push_back(*within.begin() == ".." ? name : within);
  }
  return others;
}

InputStamps stampsOf(const Batch& batch, const BatchItem& item, const std::vector<std::string>& alsoRead,
                     const std::string& sharedStamp) {
  const Files own = filesNamedBy(item.input);
  Files others = labelsAndLayersOf(item);
  for (const std::string& name : alsoRead) others.push_back(absoluteName(item.input).parent_path() / name);
  return {.input = stampOf(own),
          .place = own.empty() ? "" : resolved(item.input).lexically_relative(resolved(batch.outFolder)),
          .alsoRead = alsoRead,
          .others = fingerprintOf(stampOf(others) + sharedStamp)};
}

fs::path resolved(const fs::path& path) {
  const fs::path full = fs::weakly_canonical(fs::absolute(path));
  return full.has_filename() ? full : full.parent_path();
}

}  // namespace diptych::detail
