#include "app/arguments/devices.h"
#include "app/arguments/settings.h"
#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/gallery/sheet.h"
#include "core/engine/engine.h"
#include "core/run/outline.h"
#include "core/steps/step_type.h"
#include "core/steps/words.h"

namespace diptych {
namespace {

constexpr int thumbnailWidth = 300, thumbnailHeight = 220;

/// One recipe for each step that suits the input at its telling setting.
std::vector<Recipe> tellingRecipes(const Inputs& inputs, std::uint64_t seed) {
  const Description& input = inputs.image.description;
  std::vector<Recipe> recipes;
  for (const StepType& type : stepTypes()) {
    if (!whyUnsuitable(type, input).empty()) continue;
    const Recipe recipe{.steps = {{type.name, tellingValues(type, input)}}, .seed = seed};
    // Some steps need what only the user can give, such as labels or a file.
    if (outline(inputs, recipe).error.empty()) recipes.push_back(recipe);
  }
  return recipes;
}

}  // namespace

int runGallery(CommandLine& line) {
  const std::string input = line.takeFirst("the input");
  line.requireNoMoreWords();
  if (line.all("-o").size() != 1) throw usageError("the gallery needs one output. Pass -o PNG.");
  const std::filesystem::path path = line.text("-o");
  checkFormat(path);

  const Job job{.stop = interruption()};
  const Inputs inputs = openInputs(input, line.text("--labels"), openOptionsFrom(line));
  printWarnings(inputs.warnings());
  const WriteOptions writing{.overwrite = line.has("--overwrite"), .protectedFiles = filesRead(inputs)};
  checkWritable(path, writing);

  Engine engine({.device = deviceFrom(line), .memoryBytes = memoryFrom(line)});
  const auto thumbnailOf = [&](const Recipe& recipe) {
    return makeThumbnail(engine, inputs, recipe, thumbnailWidth, thumbnailHeight, job);
  };
  std::vector<SheetEntry> entries{{thumbnailOf({}), "input"}};
  const std::vector<Recipe> recipes = tellingRecipes(inputs, line.whole("--seed", 0, UINT64_MAX).value_or(0));
  ProgressBar bar(line.has("--quiet"));
  for (const Recipe& recipe : recipes) {
    const std::vector<std::string> words = toWords(recipe);
    try {
      entries.push_back({thumbnailOf(recipe), words.front(), {words.begin() + 1, words.end()}});
    } catch (const Error& error) {
      if (error.code() != ErrorCode::usage) throw;
      bar.clear();
      printWarnings({words.front() + " is left out: " + error.what()});
    }
    bar.show(1.0 * entries.size() / (recipes.size() + 1));
  }
  throwIfStopped(job.stop);
  writeSheet(path, entries, writing);
  return 0;
}

}  // namespace diptych
