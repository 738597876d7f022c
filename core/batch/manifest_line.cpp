#include "core/batch/manifest_line.h"

#include <sys/stat.h>

#include <algorithm>

#include "core/io/storage/checksum.h"
#include "core/io/storage/file.h"
#include "core/recipe/json_text.h"
#include "core/steps/json.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

using Names = std::vector<std::string>;

Files namedOutputs(const Batch& batch, const ManifestLine& line) {
  Files files;
  for (const std::string& name : line.outputs) files.push_back(batch.outFolder / name);
  if (!line.labels.empty()) files.push_back(batch.labelsOutFolder / line.labels);
  return files;
}

/// With the files that their formats keep beside them.
Files allOutputs(const Batch& batch, const ManifestLine& line) {
  Files files;
  for (const fs::path& output : namedOutputs(batch, line)) {
    for (const fs::path& file : filesWrittenFor(output)) {
      if (file == output || fs::exists(file)) files.push_back(file);
    }
  }
  return files;
}

/// All zero for what is no ordinary file.
struct stat statusOf(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) status = {};
  return status;
}

auto inOrder(const timespec& time) { return std::pair(time.tv_sec, time.tv_nsec); }

/// The key without its extension, unless that is a folder's name, which outputs keep whole.
std::string stemBehind(const ManifestLine& line) {
  const auto withoutExtension = [](const fs::path& path) -> std::string { return path.parent_path() / stemOf(path); };
  const std::string& name = line.source.name;
  return withoutExtension(line.outputs.front()).starts_with(name) ? name : withoutExtension(name);
}

}  // namespace

std::optional<ManifestLine> parseManifestLine(const std::string& text) try {
  const Json entry = parseJson(text);
  if (!entry.at("sample").is_number_unsigned()) return std::nullopt;
  ManifestLine line;
  line.outputs = entry.value("channels", Names{entry.at("output")});
  line.labels = entry.value("labels", "");
  line.source.input = entry.at("input");
  line.source.name = entry.at("key");
  line.source.labels = entry.value("inputLabels", "");
  line.source.layers = entry.value("inputLayers", line.source.layers);
  line.sample = entry.at("sample");
  line.settings = entry.at("settings");
  if (line.outputs.empty()) return std::nullopt;
  line.source.stem = stemBehind(line);
  if (entry.contains("boxes")) line.truth.annotated = {line.outputs.front(), entry.at("size"), entry["boxes"]};
  if (!entry.contains("stamps")) return line;
  const Json& stamps = entry["stamps"];
  line.stamps = {stamps.at("input"), stamps.at("place"), stamps.value("alsoRead", Names{}), stamps.at("others")};
  line.bytes = entry.at("bytes");
  line.checksum = entry.at("crc32");
  return line;
} catch (const std::exception&) {
  return std::nullopt;
}

std::string toText(const ManifestLine& line, const Recipe& record) {
  Json entry{{"output", line.outputs.front()}};
  if (line.outputs.size() > 1) entry["channels"] = line.outputs;
  if (!line.labels.empty()) entry["labels"] = line.labels;
  entry["input"] = line.source.input;
  if (!line.source.labels.empty()) entry["inputLabels"] = line.source.labels;
  if (!line.source.layers.empty()) entry["inputLayers"] = line.source.layers;
  entry["key"] = line.source.name;
  entry["sample"] = line.sample;
  if (line.truth.classNumber) entry["class"] = *line.truth.classNumber;
  if (const auto& annotated = line.truth.annotated) {
    entry["size"] = annotated->size;
    entry["boxes"] = annotated->boxes;
  }
  entry["settings"] = line.settings;
  entry["recipe"] = Json::parse(toJson(record));
  if (const auto& stamps = line.stamps) {
    entry["bytes"] = line.bytes;
    entry["crc32"] = line.checksum;
    entry["stamps"] = {{"input", stamps->input}, {"place", stamps->place}, {"others", stamps->others}};
    if (!stamps->alsoRead.empty()) entry["stamps"]["alsoRead"] = stamps->alsoRead;
  }
  return jsonText(entry) + "\n";
}

void measureOutputs(const Batch& batch, ManifestLine& line) {
  const Files files = allOutputs(batch, line);
  for (const fs::path& file : files) line.bytes += statusOf(file).st_size;
  line.checksum = checksumOf(files);
}

bool outputsAreIntact(const Batch& batch, const ManifestLine& line, const fs::path& manifest) try {
  const Files files = allOutputs(batch, line);
  const auto recorded = inOrder(statusOf(manifest).st_mtim);
  std::uintmax_t bytes = 0;
  bool touched = false;
  for (const fs::path& file : files) {
    const struct stat status = statusOf(file);
    if (status.st_size == 0) return false;
    bytes += status.st_size;
    touched = touched || inOrder(status.st_ctim) >= recorded;
  }
  return !line.stamps || (bytes == line.bytes && (!touched || checksumOf(files) == line.checksum));
} catch (const std::exception&) {
  return false;
}

bool isOlderThanInput(const Batch& batch, const ManifestLine& line, const BatchItem& item) {
  const auto made = inOrder(statusOf(namedOutputs(batch, line).front()).st_mtim);
  const auto isNewer = [&](const fs::path& file) { return inOrder(statusOf(file).st_mtim) > made; };
  return std::ranges::any_of(filesNamedBy(item.input), isNewer) ||
         std::ranges::any_of(filesNamedBy(item.labels), isNewer);
}

}  // namespace diptych::detail
