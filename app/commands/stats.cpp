#include <iostream>

#include "app/arguments/chains.h"
#include "app/arguments/settings.h"
#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/engine/engine.h"
#include "core/run/outline.h"
#include "core/workspace/csv.h"
#include "core/workspace/measure.h"
#include "core/workspace/workspace_file.h"

namespace diptych {

int runStats(CommandLine& line) {
  const std::vector<std::string> names = line.takeUntilSeparator();
  if (names.empty()) throw usageError("the inputs are missing. See diptych stats --help.");
  WriteOptions writing = writeOptionsFrom(line);
  Workspace workspace;
  if (line.has("--regions")) workspace = loadWorkspace(writing.protectedFiles.emplace_back(line.text("--regions")));
  const Edits& edits = workspace.edits;
  const auto openingOf = [&](const std::string& name) {
    OpenOptions options = workspace.inputs.options;
    // A series is one folder's own.
    if (std::error_code ignored; !std::filesystem::equivalent(name, workspace.inputs.image, ignored))
      options.series.clear();
    return openOptionsFrom(line, options);
  };
  // The regions were drawn on the result of the workspace's recipe, so that applies unless other steps are given.
  const Recipe recipe = hasSteps(line) || line.has("--") ? recipeFrom(line) : adjusted(edits.recipe, line);
  const std::string path = line.text("-o", "-");
  if (path != "-") checkWritable(path, writing);

  const std::stop_token stop = interruption();
  Engine engine({.device = findDevice(line.text("--device", "auto")), .memoryBytes = memoryFrom(line)});
  ProgressBar bar(line.has("--quiet"));
  const Job job{.stop = stop, .progress = [&](double done) { bar.show(done); }};
  std::string csv = regionHeader();
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Inputs inputs = openInputs(names[i], "", openingOf(names[i]));
    bar.clear();
    printWarnings(inputs.image.warnings);
    writing.protect(filesRead(inputs, outline(inputs, recipe).steps));
    const Job part = job.part(1.0 * i / names.size(), (i + 1.0) / names.size());
    csv += regionRows(names[i], measureRegions(engine, inputs, recipe, edits.marks, part));
  }
  bar.clear();
  if (path != "-") {
    writeTextFile(path, csv, writing);
  } else {
    std::cout << csv;
  }
  return 0;
}

}  // namespace diptych
