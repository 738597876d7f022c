#include <iostream>
#include <numeric>

#include "app/arguments/chains.h"
#include "app/arguments/devices.h"
#include "app/arguments/settings.h"
#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/batch/items.h"
#include "core/batch/tiles.h"
#include "core/engine/engine.h"
#include "core/io/storage/file.h"
#include "core/run/answered_warnings.h"
#include "core/run/outline.h"
#include "core/run/output_pass.h"
#include "core/workspace/csv.h"
#include "core/workspace/measure.h"
#include "core/workspace/workspace_file.h"

namespace diptych {

namespace {

/// Opens the layers of each input. A file serves all, and a folder holds one for each.
class LayerOpener {
 public:
  explicit LayerOpener(LayerFiles files) : files_(std::move(files)) {
    for (const auto& [name, layer] : files_) {
      if (detail::isPairedFolder(layer.name)) folders_[name] = detail::layersByStem(layer.name);
    }
  }

  std::map<std::string, Dataset> layersOf(const std::filesystem::path& input) {
    std::map<std::string, Dataset> layers;
    for (const auto& [name, layer] : files_) {
      const std::string file = folders_.contains(name) ? partnerOf(input, name) : layer.name;
      Dataset& last = opened_[name];
      if (last.name != file) last = openDataset(file, layer.options);
      layers[name] = last;
    }
    return layers;
  }

 private:
  /// The one whose relative name is the longest end of the input's path.
  std::string partnerOf(const std::filesystem::path& input, const std::string& name) const {
    const std::filesystem::path path = input.has_filename() ? input : input.parent_path();
    const std::filesystem::path stem = std::filesystem::is_directory(path) ? path : path.parent_path() / stemOf(path);
    for (auto first = stem.begin(); first != stem.end(); ++first) {
      const std::filesystem::path end = std::accumulate(first, stem.end(), std::filesystem::path(), std::divides{});
      if (const auto found = folders_.at(name).find(end); found != folders_.at(name).end()) return found->second;
    }
    // One mosaic of tiles goes with another.
    if (detail::isPairedFolder(path)) return files_.at(name).name;
    throw fileError(input, "has no layer '" + name + "' named '" + stem.filename().string() + "' in '" +
                               files_.at(name).name + "'.");
  }

  LayerFiles files_;
  std::map<std::string, std::map<std::string, std::string>> folders_;
  std::map<std::string, Dataset> opened_;
};

}  // namespace

int runStats(CommandLine& line) {
  const std::vector<std::string> names = line.takeUntilSeparator();
  if (names.empty()) throw usageError("the inputs are missing. See diptych stats --help.");
  WriteOptions writing = writeOptionsFrom(line);
  Workspace workspace;
  if (line.has("--regions")) workspace = loadWorkspace(writing.protectedFiles.emplace_back(line.text("--regions")));
  const Edits& edits = workspace.edits;
  const auto open = [&](const std::string& name) {
    InputNames own = workspace.inputs;
    // A series and labels are one input's own.
    if (std::error_code ignored; !std::filesystem::equivalent(name, own.image, ignored))
      own.labels = own.options.series = "";
    return openInputs(name, line.text("--labels", own.labels), openOptionsFrom(line, own.options));
  };
  // The regions were drawn on the result of the workspace's recipe, so that applies unless other steps are given.
  const Recipe recipe = hasSteps(line) || line.has("--") ? recipeFrom(line) : adjusted(edits.recipe, line);
  const std::string path = line.text("-o", "-");
  if (path != "-") checkWritable(path, writing);

  const std::stop_token stop = interruption();
  Engine engine({.device = deviceFrom(line), .memoryBytes = memoryFrom(line)});
  ProgressBar bar(line.has("--quiet"));
  const Job job{.stop = stop, .progress = [&](double done) { bar.show(done); }};
  LayerOpener opener(layersFrom(line, workspace.inputs.layers));
  const RegionColumns columns{.integral = line.has("--integral")};
  std::vector<Footprint> footprints;
  std::string csv = regionHeader(columns);
  for (std::size_t i = 0; i < names.size(); ++i) {
    Inputs inputs = open(names[i]);
    inputs.layers = opener.layersOf(names[i]);
    bar.clear();
    printWarnings(detail::unansweredBy({&recipe, 1}, inputs.warnings()));
    printWarnings(warningsOfLayers(line, inputs));
    const Plan plan = makePlan(engine, inputs, recipe, {.stop = stop});
    printWarnings(warningsOf(plan, recipe));
    writing.protect(filesRead(inputs, plan.steps));
    const Description& input = inputs.image.description;
    if (input.kind == Kind::elevation && !recipe.steps.empty()) footprints.push_back(footprintOf(names[i], input.grid));
    const Job part = job.part(1.0 * i / names.size(), (i + 1.0) / names.size());
    csv += regionRows(names[i], measureRegions(engine, inputs, recipe, edits.marks, part), columns);
  }
  bar.clear();
  if (const auto pair = findNeighbours(footprints)) {
    printWarnings({aboutFile(
        pair->first,
        "and '" + pair->second +
            "' touch, and are measured apart, which may leave a seam. Give their folder to measure them as one.")});
  }
  if (path != "-") {
    writeTextFile(path, csv, writing);
  } else {
    std::cout << csv;
  }
  return 0;
}

}  // namespace diptych
