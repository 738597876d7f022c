#include "core/batch/batch.h"

#include <malloc.h>

#include <cstdlib>
#include <iostream>

#include "app/arguments/chains.h"
#include "app/arguments/devices.h"
#include "app/arguments/settings.h"
#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/data/text.h"

namespace diptych {
namespace {

std::optional<std::int64_t> wholeNumber(const std::string& text) {
  const double number = toNumber(text).value_or(-1);
  return number >= 0 && number < 1e9 && number == std::round(number) ? std::optional<std::int64_t>(number)
                                                                     : std::nullopt;
}

/// The tasks of a Slurm job array share the batch.
Shard shardFromSlurm() {
  const auto variable = [](const std::string& name) {
    const char* value = std::getenv(("SLURM_ARRAY_TASK_" + name).c_str());
    return wholeNumber(value ? value : "");
  };
  const auto id = variable("ID");
  const auto count = variable("COUNT");
  if (!id || !count) return {};
  const std::int64_t first = variable("MIN").value_or(0);
  const std::int64_t step = std::max<std::int64_t>(variable("STEP").value_or(1), 1);
  const std::int64_t last = first + (*count - 1) * step;
  if (variable("MAX").value_or(last) != last || *id < first || *id > last) {
    throw usageError("the job array's tasks are not one even range, so they give no shard. Pass --shard K/N.");
  }
  return {(*id - first) / step, *count};
}

Shard shardFrom(const CommandLine& line) {
  if (!line.has("--shard")) return shardFromSlurm();
  const std::vector<std::string> parts = split(line.text("--shard"), "/");
  const auto index = wholeNumber(parts.front());
  const auto count = wholeNumber(parts.back());
  if (parts.size() != 2 || !index || !count || *index >= *count) {
    throw usageError("--shard takes K/N with K from 0 to N - 1, not '" + line.text("--shard") + "'.");
  }
  return {*index, *count};
}

/// Nothing in the command shows that a job array has divided the work.
std::string unaskedShard(const CommandLine& line, Shard shard) {
  if (line.has("--shard") || shard.count == 1) return "";
  return " in shard " + std::to_string(shard.index) + "/" + std::to_string(shard.count) +
         ", from the Slurm job array (--shard 0/1 makes all)";
}

Batch batchFrom(CommandLine& line) {
  Batch batch{.inputs = line.takeUntilSeparator()};
  if (batch.inputs.empty()) throw usageError("the inputs are missing. See diptych batch --help.");
  if (!hasSteps(line) && !line.has("--") && !line.has("--format")) {
    throw usageError("there are no steps. Give --recipe FILE, --preset NAME, or -- and then the steps.");
  }
  batch.recipe = recipeFrom(line);
  batch.formerRecipe = formerRecipeFrom(line);
  batch.outFolder = line.text("--out-dir");
  batch.count = line.whole("--count", 1, 100'000'000);
  batch.format = line.text("--format");
  if (line.has("--type")) batch.type = parseValueType(line.text("--type"));
  batch.labelsFolder = line.text("--labels-dir");
  batch.labelsOutFolder = line.text("--labels-out-dir");
  batch.mosaic = line.has("--mosaic");
  batch.shard = shardFrom(line);
  batch.open = openOptionsFrom(line);
  batch.layers = layersFrom(line);
  batch.write = writeOptionsFrom(line);
  batch.devices = devicesFrom(line);
  batch.decodesOnGpu = line.choice("--decoder") == "gpu";
  batch.annotations = line.text("--annotations");
  batch.leastVisible = line.number("--min-visible").value_or(0);
  if (!(batch.leastVisible >= 0 && batch.leastVisible <= 1))
    throw usageError("--min-visible takes a share from 0 to 1.");
  return batch;
}

}  // namespace

int runBatchCommand(CommandLine& line) {
  // Otherwise each sample's buffers go back to the system, and the next one pays for fresh pages.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  constexpr int mostWarnings = 20;
  const auto start = std::chrono::steady_clock::now();
  const Batch batch = batchFrom(line);

  std::optional<ProgressBar> bar;
  int warnings = 0;
  const auto say = [&](const std::string& message) {
    if (bar) bar->clear();
    printError(message);
  };
  const auto warn = [&](const std::string& warning) {
    if (++warnings <= mostWarnings) say("warning: " + warning);
  };
  const BatchObserver observer{[&](std::int64_t samples) { bar.emplace(line.has("--quiet"), samples); }, warn, say};
  const BatchReport report =
      runBatch(batch, observer, {.stop = interruption(), .progress = [&](double done) { bar->show(done); }});
  bar.reset();

  if (warnings > mostWarnings) say("warning: and " + std::to_string(warnings - mostWarnings) + " more.");
  std::cout << report.written << " written, " << report.alreadyThere << " already there, " << report.failed << " failed"
            << unaskedShard(line, batch.shard) << "\n";
  if (line.has("--timings")) printTimings(report.timings, start);
  return report.failed > 0 ? 1 : 0;
}

}  // namespace diptych
