// Writes a map of where two surveys differ by more than a threshold, and prints how much they differ.
#include <diptych/engine.h>
#include <diptych/export.h>
#include <diptych/open.h>
#include <diptych/statistics.h>
#include <diptych/words.h>

#include <iostream>

int main(int count, char** arguments) {
  if (count != 5) {
    std::cerr << "Usage: change NEW OLD THRESHOLD OUTPUT\n";
    return 2;
  }
  try {
    const diptych::Inputs inputs{.image = diptych::openDataset(arguments[1]),
                                 .layers = {{"old", diptych::openDataset(arguments[2])}}};
    const diptych::Recipe recipe{.steps =
                                     diptych::parseSteps({"formula", "value=where(abs(v - old) > a, v - old, nodata)",
                                                          std::string("a=") + arguments[3]})};
    diptych::Engine engine({diptych::findDevice("auto")});

    const auto report = diptych::exportOutputs(engine, inputs, {{.recipe = recipe, .path = arguments[4]}}, {});
    for (const std::string& warning : report.warnings) std::cerr << warning << '\n';
    const diptych::Statistics change = diptych::measure(engine, inputs, recipe).front();
    std::cout << change.count << " cells changed, by " << change.mean << " on average\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
