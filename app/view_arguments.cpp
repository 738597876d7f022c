#include "app/view_arguments.h"

#include "app/arguments/chains.h"
#include "app/arguments/settings.h"

namespace diptych {

ViewArguments parseViewArguments(const std::vector<std::string>& words) {
  CommandLine line(words);
  line.requireOptionsOf("view");
  ViewArguments view;
  if (line.has("") && line.plainWords().front() == "view") {
    line.takeFirst("the command");
    view.files = {line.takeFirst("the input")};
  } else {
    view.files = line.takeUntilSeparator();
  }
  view.labels = line.text("--labels");
  view.open = openOptionsFrom(line);
  view.layers = layersFrom(line);
  view.recipe = recipeFrom(line);
  view.hasSteps = hasSteps(line);
  view.device = line.text("--device", view.device);
  view.threads = threadsFrom(line);
  view.compare = line.choice("--compare");
  view.screenshot = line.text("--screenshot");
  view.recipeOut = line.text("--recipe-out");
  view.overwrite = line.has("--overwrite");
  return view;
}

}  // namespace diptych
