// A program as it was written against release 0.2.0. Later releases must build it, and it must print the same.
#include <diptych/acquisition.h>
#include <diptych/batch.h>
#include <diptych/engine.h>
#include <diptych/export.h>
#include <diptych/json.h>
#include <diptych/open.h>
#include <diptych/outline.h>
#include <diptych/presets.h>
#include <diptych/preview.h>
#include <diptych/samples.h>
#include <diptych/scheduler.h>
#include <diptych/statistics.h>
#include <diptych/step_type.h>
#include <diptych/words.h>
#include <diptych/write.h>

#include <iostream>

using namespace diptych;

int main() try {
  const WriteOptions replacing{.overwrite = true};
  writeTextFile("heights.asc", "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2 6\n", replacing);
  const Dataset heights = openDataset("heights.asc");
  const Inputs inputs{.image = heights, .layers = {{"old", heights}}};
  const Recipe tripled = recipeFromJson(toJson(Recipe{.steps = parseSteps({"formula", "value=a * v + old", "a=2"})}));
  Engine engine({findDevice("cpu")});

  exportOutputs(engine, inputs, {{.recipe = tripled, .path = "tripled.tif"}}, replacing);
  std::cout << "mean " << measure(engine, {.image = openDataset("tripled.tif")}, {}).front().mean << '\n';
  std::cout << "probe " << probe(engine, inputs, tripled, {{.world = {25, 5, 0}}}).front().front() << '\n';
  const std::vector<SampleRequest> requests{{.inputs = inputs, .recipe = tripled}};
  std::cout << "width " << computeSamples(engine, requests).front().image.description.grid.size[0] << '\n';
  std::cout << "refused " << !outline(inputs, findPreset("patato").recipe).error.empty() << '\n';
  std::cout << "step " << findStepType("fill-sinks").name << '\n';
  std::cout << "scan " << (openDataset("sample:photoacoustic").description.acquisition != nullptr) << '\n';

  Scheduler scheduler;
  BatchReport report;
  const Batch batch{.inputs = {"tripled.tif"},
                    .recipe = {.steps = parseSteps({"flip", "axes=x", "p=0.5"})},
                    .outFolder = "flipped",
                    .count = 2,
                    .write = replacing};
  scheduler.load("Batch", [&](const Job& job) { report = runBatch(batch, {}, job); });
  scheduler.waitUntilIdle();
  std::cout << "written " << report.written << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
