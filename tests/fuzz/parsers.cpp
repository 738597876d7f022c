#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>

#include "core/batch/annotation_files.h"
#include "core/batch/manifest.h"
#include "core/data/text.h"
#include "core/engine/engine.h"
#include "core/io/archives/archive.h"
#include "core/io/archives/datum.h"
#include "core/io/photoacoustic/detector_table.h"
#include "core/io/pictures/exif.h"
#include "core/io/storage/text_file.h"
#include "core/io/tags.h"
#include "core/run/statistics.h"
#include "core/steps/json.h"
#include "core/steps/layers/formula_syntax.h"
#include "core/steps/terrain/colour_ramp.h"
#include "core/steps/words.h"
#include "core/view/as_shown.h"
#include "core/workspace/workspace_file.h"

// libFuzzer's way into the parser that $DIPTYCH_PARSER names. Any input must be read, or refused with an `Error`.
namespace diptych {
namespace {

namespace fs = std::filesystem;

/// Gives the path of a file with these bytes, in a folder of the parser's own within the working one.
fs::path saved(const std::string& name, const std::string& bytes) {
  const fs::path path = fs::path(".scratch") / std::getenv("DIPTYCH_PARSER") / name;
  fs::create_directories(path.parent_path());
  fs::remove(path);  // Overwriting makes some file systems wait for the disk.
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

void openAndRead(const std::string& name, const std::string& bytes) {
  const Dataset dataset = openDataset(saved(name, bytes));
  const Region whole = dataset.description.whole();
  if (static_cast<double>(whole.cells()) * dataset.description.cellBytes() > 1e6) return;
  std::vector<std::byte> values(whole.cells() * dataset.description.cellBytes());
  dataset.source->read(whole, values.data(), {});
}

void requireLoadsAsSaved(const Recipe& recipe) {
  try {
    if (recipeFromJson(toJson(recipe)) != recipe) std::abort();
  } catch (const Error&) {
    std::abort();
  }
}

void readManifest(const std::string& bytes) {
  // Lines made with other settings are passed over, so "@" stands for this batch's.
  static const Batch batch{.outFolder = saved("a.png", "").parent_path()};
  static const std::string fingerprint = [] {
    fs::remove(batch.outFolder / "manifest.jsonl");
    Manifest(batch, {}).add({}, {"a.png"}, "", {});
    return split(split(readTextFile(batch.outFolder / "manifest.jsonl"), R"("settings":")")[1], "\"")[0];
  }();
  saved("manifest.jsonl", join(split(bytes, "@"), fingerprint));
  const Manifest manifest(batch, {{.input = "a.png", .name = "a.png"}});
}

void readList(std::string bytes) {
  // A folder that a list names is searched, so names stay within the scratch folder.
  std::erase_if(bytes, [](char letter) { return letter == '/' || letter == '\\' || letter == '"'; });
  if (bytes.find("..") == std::string::npos)
    listItems({.inputs = {saved("a.txt", bytes)}, .outFolder = "out"}, [](const std::string&) {});
}

/// A mistake must lie within the text, and a formula without one must run.
void computeFormula(const std::string& formula) {
  if (const auto mistake = findMistake(formula, {"old"})) {
    if (mistake->offset + mistake->length > formula.size() || mistake->cause.empty()) std::abort();
    throw detail::errorFor(*mistake, formula);
  }
  static Engine engine;
  static const Dataset data = datasetInMemory({.grid = {{3, 2, 1}}, .channels = 2}, std::vector<float>(12, 2));
  try {
    measure(engine, {.image = data, .layers = {{"old", data}}}, {{{"formula", {{"value", formula}}}}});
  } catch (const Error& error) {
    if (error.message().cause.find("has no channel") == std::string::npos) std::abort();
  }
}

void readTar(const std::string& bytes) {
  const auto tar = detail::openTar(saved("a.tar", bytes));
  Warnings warnings;
  for (const auto& entry : tar->entries(warnings)) tar->classOf(entry.name);
}

std::function<void(const std::string&)> parserNamed(const std::string& name) {
  const std::map<std::string, std::function<void(const std::string&)>> parsers{
      {"coco", [](const std::string& bytes) { detail::readAnnotations(saved("a.json", bytes)); }},
      {"datum", [](const std::string& bytes) { detail::datasetOf(detail::parseDatum(bytes, "a"), "a", {}); }},
      {"shown", [](const std::string& bytes) { detail::toText(detail::parseAsShown(bytes)); }},
      {"tags", [](const std::string& bytes) { detail::tagsOf(saved("a.dcm", bytes)); }},
      {"tar", readTar},
      {"yolo", [](const std::string& bytes) { detail::readAnnotations(saved("a.txt", bytes).parent_path()); }},
      {"colours", [](const std::string& bytes) { parseRamp(bytes); }},
      {"dicom", [](const std::string& bytes) { openDataset(saved("a.dcm", bytes)); }},
      {"exif", [](const std::string& bytes) { exifOrientation(bytes); }},
      {"formula", computeFormula},
      {"list", readList},
      {"manifest", readManifest},
      {"msot",
       [](const std::string& bytes) {
         saved("a.bin", std::string(4096, '\1'));
         openAndRead("a.msot", bytes);
       }},
      {"recipe", [](const std::string& bytes) { requireLoadsAsSaved(recipeFromJson(bytes)); }},
      {"table", [](const std::string& bytes) { readDetectors(saved("a.csv", bytes)); }},
      {"words", [](const std::string& bytes) { toJson(recipeOf(trimmed(bytes.substr(0, bytes.find('\0'))))); }},
      {"workspace", [](const std::string& bytes) { toJson(workspaceFromJson(bytes, "."), "."); }},
  };
  if (parsers.contains(name)) return parsers.at(name);
  return [name](const std::string& bytes) { openAndRead("a." + name, bytes); };
}

}  // namespace
}  // namespace diptych

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t count) {
  static const auto parse = diptych::parserNamed(std::getenv("DIPTYCH_PARSER"));
  try {
    parse({bytes, count});
  } catch (const diptych::Error& error) {
    if (*error.what() == '\0') std::abort();
  }
  return 0;
}
