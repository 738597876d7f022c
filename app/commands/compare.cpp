
#include "app/arguments/devices.h"
#include "app/arguments/settings.h"
#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/batch/items.h"
#include "core/engine/engine.h"
#include "core/io/storage/file.h"
#include "core/run/outline.h"
#include "core/workspace/tables.h"

namespace diptych {
namespace {

using Pair = std::array<std::string, 2>;

/// A file without a partner is an error, since a score over the rest would pass for that of all.
std::vector<Pair> pairsOf(const Pair& names) {
  if (!detail::isPairedFolder(names[0]) || !detail::isPairedFolder(names[1])) return {names};
  const std::array files{detail::filesByStem(names[0]), detail::filesByStem(names[1])};
  for (int side = 0; side < 2; ++side) {
    if (files[side].empty()) throw fileError(names[side], "holds no file that can be read.");
    for (const auto& [stem, file] : files[side]) {
      if (!files[1 - side].contains(stem))
        throw fileError(file, "has no partner of its name in '" + names[1 - side] + "'.");
    }
  }
  std::vector<Pair> pairs;
  pairs.reserve(files[0].size());
  for (const auto& [stem, file] : files[0]) pairs.push_back({file, files[1].at(stem)});
  return pairs;
}

/// One pair is enough, since a mask may be empty.
bool anySeemLabels(Engine& engine, const std::vector<Pair>& pairs, const OpenOptions& options, const Job& job) {
  for (const auto& [a, b] : pairs) {
    job.checkpoint();
    const Dataset first = openDataset(a, options);
    if (detail::seemToBeLabels(engine, first, openDataset(b, options))) return true;
    if (first.description.channels > 1 || !isInteger(first.description.encoding.type)) return false;
  }
  printWarnings({"the whole numbers are compared as values. For Dice scores, pass --kind labels."});
  return false;
}

}  // namespace

int runCompare(CommandLine& line) {
  const Pair names{line.takeFirst("the first input"), line.takeFirst("the second input")};
  line.requireNoMoreWords();
  WriteOptions writing = writeOptionsFrom(line);
  const std::string path = line.text("-o", "-");
  if (path != "-") checkWritable(path, writing);
  const OpenOptions options = openOptionsFrom(line);
  Engine engine({.device = deviceFrom(line), .memoryBytes = memoryFrom(line)});
  ProgressBar bar(line.has("--quiet"));
  const Job job{.stop = interruption(), .progress = [&](double done) { bar.show(done); }};

  const std::vector<Pair> pairs = pairsOf(names);
  const bool areLabels = options.kind ? options.kind == Kind::labels : anySeemLabels(engine, pairs, options, job);
  std::string rows;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto& [a, b] = pairs[i];
    const Inputs both{openDataset(a, options), openDataset(b, options)};
    bar.clear();
    printWarnings(both.warnings());
    writing.protect(filesRead(both));
    const Job part = job.part(1.0 * i / pairs.size(), (i + 1.0) / pairs.size());
    if (areLabels) {
      const auto scores = detail::compareLabels(engine, both.image, *both.labels, part);
      if (scores.empty()) printWarnings({aboutFile(a, "and '" + b + "' are all background, and have no row.")});
      rows += detail::comparisonRows(a, b, scores);
      continue;
    }
    const auto channels = detail::compareValues(engine, both.image, *both.labels, part);
    if (const std::int64_t cells = std::ranges::max(channels, {}, &detail::Difference::unmatched).unmatched;
        cells > 0) {
      printWarnings({aboutFile(a, "and '" + b + "' differ in where they have data, at " + std::to_string(cells) +
                                      " cells that are left out.")});
    }
    rows += detail::comparisonRows(a, b, channels);
  }
  bar.clear();
  const std::string csv = detail::comparisonHeader(areLabels) + rows;
  writeTable(path, csv, writing);
  return 0;
}

}  // namespace diptych
