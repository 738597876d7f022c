#include <algorithm>
#include <future>
#include <iostream>

#include "app/arguments/chains.h"
#include "app/arguments/devices.h"
#include "app/arguments/settings.h"
#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/finding_text.h"
#include "core/data/text.h"
#include "core/engine/engine.h"
#include "core/run/answered_warnings.h"
#include "core/view/as_shown.h"

namespace diptych {

int runApply(CommandLine& line) {
  const auto start = std::chrono::steady_clock::now();
  const std::string input = line.takeFirst("the input");
  const std::vector<Output> outputs = outputsFrom(line);
  const WriteOptions writing = writeOptionsFrom(line);
  const LayerFiles layers = layersFrom(line);
  for (const Output& output : outputs) checkFormat(output.path);
  const std::optional<detail::AsShown> shown =
      line.has("--as-shown") ? std::optional(detail::parseAsShown(line.text("--as-shown"))) : std::nullopt;
  if (shown && outputs.size() > 1) throw usageError("--as-shown is for one output. Run one command for each.");

  const std::stop_token stop = interruption();
  // CUDA takes longer to start than most files take to open.
  std::future<Device> device = std::async([&line] { return deviceFrom(line); });
  Inputs inputs = openInputs(input, line.text("--labels"), openOptionsFrom(line));
  inputs.layers = openLayers(layers);
  std::vector<Recipe> recipes(outputs.size());
  std::ranges::transform(outputs, recipes.begin(), &Output::recipe);
  printWarnings(detail::unansweredBy(recipes, inputs.warnings()));
  printWarnings(warningsOfLayers(line, inputs));

  Engine engine({.device = device.get(), .memoryBytes = memoryFrom(line)});
  ProgressBar bar(line.has("--quiet"));
  const Job job{.stop = stop, .progress = [&](double done) { bar.show(done); }};
  const ExportReport report = shown ? detail::exportAsShown(engine, inputs, outputs.front(), *shown, writing, job)
                                    : exportOutputs(engine, inputs, outputs, writing, job);
  bar.clear();

  printWarnings(report.warnings);
  for (const Finding& finding : report.findings) std::cout << findingText(finding) << "\n";
  for (const std::string& remark : report.remarks) std::cout << remark << "\n";
  if (line.has("--timings")) printTimings(engine.timings(), start);
  return 0;
}

}  // namespace diptych
