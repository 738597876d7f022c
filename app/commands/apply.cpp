#include <algorithm>
#include <iostream>

#include "app/arguments/chains.h"
#include "app/arguments/devices.h"
#include "app/arguments/settings.h"
#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/data/text.h"
#include "core/engine/engine.h"
#include "core/run/answered_warnings.h"

namespace diptych {

int runApply(CommandLine& line) {
  const auto start = std::chrono::steady_clock::now();
  const std::string input = line.takeFirst("the input");
  const std::vector<Output> outputs = outputsFrom(line);
  const WriteOptions writing = writeOptionsFrom(line);
  const LayerFiles layers = layersFrom(line);
  for (const Output& output : outputs) checkFormat(output.path);

  const std::stop_token stop = interruption();
  Inputs inputs = openInputs(input, line.text("--labels"), openOptionsFrom(line));
  inputs.layers = openLayers(layers);
  std::vector<Recipe> recipes(outputs.size());
  std::ranges::transform(outputs, recipes.begin(), &Output::recipe);
  printWarnings(detail::unansweredBy(recipes, inputs.warnings()));
  printWarnings(warningsOfLayers(line, inputs));

  Engine engine({.device = deviceFrom(line), .memoryBytes = memoryFrom(line)});
  ProgressBar bar(line.has("--quiet"));
  const ExportReport report =
      exportOutputs(engine, inputs, outputs, writing, {.stop = stop, .progress = [&](double done) { bar.show(done); }});
  bar.clear();

  printWarnings(report.warnings);
  for (const Finding& finding : report.findings) {
    std::cout << finding.parameter << " = " << toText(finding.value, 6) << " " << finding.unit << "\n";
  }
  for (const std::string& remark : report.remarks) std::cout << remark << "\n";
  if (line.has("--timings")) printTimings(engine.timings(), start);
  return 0;
}

}  // namespace diptych
