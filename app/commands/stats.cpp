#include <iostream>
#include <numeric>

#include "app/arguments/chains.h"
#include "app/arguments/devices.h"
#include "app/arguments/settings.h"
#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/finding_text.h"
#include "core/batch/items.h"
#include "core/batch/tiles.h"
#include "core/data/height_unit.h"
#include "core/data/text.h"
#include "core/engine/engine.h"
#include "core/io/storage/file.h"
#include "core/run/answered_warnings.h"
#include "core/run/outline.h"
#include "core/run/output_pass.h"
#include "core/steps/by_products.h"
#include "core/workspace/csv.h"
#include "core/workspace/mark_sizes.h"
#include "core/workspace/measure.h"
#include "core/workspace/tables.h"
#include "core/workspace/workspace_file.h"
#include "core/workspace/zones.h"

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

std::vector<double> percentsFrom(const CommandLine& line) {
  std::vector<double> percents;
  if (!line.has("--percentiles")) return percents;
  for (const std::string& text : split(line.text("--percentiles"), ",")) {
    const double percent = percents.emplace_back(toNumber(trimmed(text)).value_or(NAN));
    if (!(percent >= 0 && percent <= 100))
      throw usageError("--percentiles takes numbers from 0 to 100, such as 0.5,50,99.5, not '" + text + "'.");
  }
  return percents;
}

/// A folder that is no dataset stands for those in it, as in a batch.
std::vector<std::string> withFoldersListed(const std::vector<std::string>& names, const CommandLine& line) {
  std::vector<std::string> listed;
  for (const std::string& name : names) {
    if (!detail::isPairedFolder(name)) {
      listed.push_back(name);
      continue;
    }
    Batch batch{.inputs = {name}};
    batch.open = openOptionsFrom(line);
    Warnings warnings;
    for (const BatchItem& item : listItems(batch, warnings)) listed.push_back(item.input);
    printWarnings(warnings);
  }
  return listed;
}

/// What the steps found in a scan, such as its speed of sound. Planning it again later costs nothing.
void printFindings(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::stop_token& stop,
                   bool outputIsFree) {
  if (inputs.image.description.kind != Kind::signals) return;
  const auto print = [&](const std::string& text) {
    const std::string about = inputs.image.name + ": " + text;
    if (!outputIsFree) return printError(about);
    std::cout << printable(about) << "\n";
  };
  for (const StepOutcome& step : makePlan(engine, inputs, recipe, {.stop = stop}).steps) {
    for (const Finding& finding : step.findings) print(findingText(finding));
    for (const std::string& remark : step.remarks) print(remark);
  }
}

void warnIfNoCubicMetres(const Description& result) {
  if (result.grid.space != Space::ground || !(result.metresPerValue || result.holdsHeights())) return;
  const double metres = std::abs(detail::metresPerHeight(result));
  if (metres == 1) return;
  printWarnings({"the integral is in " + result.unit + " times m². For m³, multiply it by " + toText(metres, 7) + "."});
}

/// The tables with zones, percentiles or pooling, for which the inputs may be read several times.
class Tabulator {
 public:
  /// Opens an input, and with `speaks` warns of what it finds.
  using Open = std::function<Inputs(const std::string& name, bool speaks)>;

  Tabulator(const CommandLine& line, Engine& engine, const Recipe& recipe, std::vector<Mark> marks, Open open,
            WriteOptions& writing)
      : columns{line.has("--integral"), line.has("--zones"), percentsFrom(line), line.has("--pooled")},
        engine_(engine),
        recipe_(recipe),
        marks_(std::move(marks)),
        open_(std::move(open)),
        writing_(writing) {
    std::erase_if(marks_, [](const Mark& mark) { return !detail::isRegion(mark); });
    if (columns.zones) zones_ = line.text("--zones");
    if (columns.zones && !marks_.empty())
      throw usageError("give either --zones or a workspace with regions, not both.");
  }

  std::string rowsOf(const std::vector<std::string>& names, const Job& job) {
    std::vector<double> percents = columns.percents;
    if (columns.zones) percents.insert(percents.begin(), 50);
    detail::Tallies tallies(percents, detail::tallyBytesOf(engine_), columns.pooled);
    detail::Zoning zoning;
    Inputs inputs;
    // Most percentiles take two rounds, and each further one gets half of what is left.
    double done = 0, share = percents.empty() ? 1 : 0.5;
    do {
      for (std::size_t i = 0; i < names.size(); ++i) {
        if (done == 0 || names.size() > 1)
          zoning = plan(names[i], done == 0, i > 0 ? &zoning.data : nullptr, inputs, job);
        const Job part = job.part(done + share * i / names.size(), done + share * (i + 1) / names.size());
        marks_.empty() ? detail::tallyZones(engine_, zoning, tallies, part)
                       : detail::tallyRegions(engine_, inputs, recipe_, marks_, tallies, part);
      }
      done += std::exchange(share, share / 2);
    } while (tallies.nextRound());

    const std::string input = columns.pooled ? "pooled" : names.front();
    const std::vector<detail::GroupRow> rows = tallies.rows();
    if (rows.empty())
      printWarnings(
          {"the layer '" + zones_.value_or("") + "' has no labels in " + (columns.pooled ? "any input" : input) + "."});
    if (columns.zones && !columns.pooled)
      return detail::tallyRows(input, zoning.data, rows, columns, detail::byLabel(zoning.names));
    return detail::tallyRows(input, zoning.data, rows, columns, [&](std::int64_t region) {
      return std::array<std::string, 2>{marks_.empty() ? "all" : marks_[region].name, ""};
    });
  }

  const detail::TallyColumns columns;

 private:
  detail::Zoning plan(const std::string& name, bool speaks, const Description* earlier, Inputs& inputs,
                      const Job& job) {
    inputs = open_(name, speaks);
    detail::Zoning zoning = detail::planZones(engine_, inputs, recipe_, zones_, "", {.stop = job.stop});
    if (!speaks) return zoning;
    printWarnings(zoning.warnings);
    writing_.protect(zoning.files);
    if (earlier != nullptr && earlier->channels != zoning.data.channels)
      throw fileError(name,
                      "has another number of channels than the inputs before it, and cannot be pooled with them.");
    if (earlier != nullptr && earlier->unit != zoning.data.unit && !earlier->unit.empty() && !zoning.data.unit.empty())
      printWarnings(
          {aboutFile(name, "is in " + zoning.data.unit + ", and is pooled with values in " + earlier->unit + ".")});
    return zoning;
  }

  Engine& engine_;
  const Recipe& recipe_;
  std::vector<Mark> marks_;
  Open open_;
  WriteOptions& writing_;
  std::optional<std::string> zones_;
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
  std::vector<Footprint> footprints;
  const auto openAll = [&](const std::string& name, bool speaks) {
    Inputs inputs = open(name);
    inputs.layers = opener.layersOf(name);
    if (!speaks) return inputs;
    bar.clear();
    printWarnings(detail::unansweredBy({&recipe, 1}, inputs.warnings()));
    printWarnings(warningsOfLayers(line, inputs));
    printFindings(engine, inputs, recipe, stop, path != "-");
    if (line.has("--integral")) warnIfNoCubicMetres(outline(inputs, recipe).output);
    const Description& input = inputs.image.description;
    if (input.kind == Kind::elevation && !recipe.steps.empty()) footprints.push_back(footprintOf(name, input.grid));
    return inputs;
  };
  Tabulator tabulator(line, engine, recipe, edits.marks, openAll, writing);
  const detail::TallyColumns& columns = tabulator.columns;
  const RegionColumns plain{columns.integral, line.has("--ratio-of-sums")};
  if (plain.ratioOfSums && (columns.zones || columns.pooled || !columns.percents.empty()))
    throw usageError("--ratio-of-sums goes with neither --zones, --percentiles nor --pooled.");
  if (plain.ratioOfSums && !detail::divisorOf(recipe))
    throw usageError("--ratio-of-sums is for steps that end with sO2.");
  std::string csv = plain.ratioOfSums ? regionHeader(plain) : detail::tallyHeader(columns);
  if (columns.pooled) csv += tabulator.rowsOf(withFoldersListed(names, line), job);
  for (std::size_t i = 0; i < names.size() && !columns.pooled; ++i) {
    const Job part = job.part(1.0 * i / names.size(), (i + 1.0) / names.size());
    if (columns.zones || !columns.percents.empty()) {
      csv += tabulator.rowsOf({names[i]}, part);
      continue;
    }
    const Inputs inputs = openAll(names[i], true);
    const Plan plan = makePlan(engine, inputs, recipe, {.stop = stop});
    printWarnings(warningsOf(plan, recipe));
    writing.protect(filesRead(inputs, plan.steps));
    csv += regionRows(names[i], measureRegions(engine, inputs, recipe, edits.marks, part), plain);
  }
  bar.clear();
  if (const auto pair = findNeighbours(footprints)) {
    printWarnings({aboutFile(
        pair->first,
        "and '" + pair->second +
            "' touch, and are measured apart, which may leave a seam. Give their folder to measure them as one.")});
  }
  writeTable(path, csv, writing);
  return 0;
}

}  // namespace diptych
