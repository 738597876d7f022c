#include "ui/window/opener.h"

#include <QWidget>

#include "core/data/text.h"
#include "core/io/samples/samples.h"
#include "core/recipe/presets.h"
#include "ui/model/recent_files.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

/// Names are kept whole, so that they mean the same in a workspace or a command that is used from elsewhere.
std::string absoluteName(const std::string& name) {
  return name.empty() || isSampleName(name) ? name : std::filesystem::absolute(name).lexically_normal().string();
}

Work startWork(const OpenRequest& request) {
  Work work{.inputs = openInputs(request.names.image, request.names.labels, request.names.options)};
  work.workspace.inputs = {absoluteName(request.names.image), absoluteName(request.names.labels),
                           request.names.options};
  Recipe& recipe = work.workspace.edits.recipe = request.settings;
  recipe.steps = request.steps ? *request.steps : startingRecipe(work.inputs.image.description).steps;
  work.workspace.view.compare = request.compare.value_or(Compare::wipe);
  work.saved = work.workspace.edits;
  return work;
}

void present(Workbench& workbench, const Work& work) {
  if (!isSampleName(work.name())) rememberFile(toQt(work.name()));
  workbench.document.open(work);
  std::vector<std::string> warnings = work.inputs.image.warnings;
  if (work.inputs.labels) std::ranges::copy(work.inputs.labels->warnings, std::back_inserter(warnings));
  if (!warnings.empty()) workbench.notices.warn(sentence(join(warnings, "\n")));
}

}  // namespace

void Opener::open(const QString& name) { open({.names = {.image = name.toStdString()}}); }

void Opener::open(OpenRequest request) {
  request.names.options.memoryBytes = workbench_.jobs.memoryBytes();
  workbench_.jobs.load("Opening " + shortName(request.names.image), window_, [this, request](const Job&) -> Reply {
    return [this, work = startWork(request)] { present(workbench_, work); };
  });
}

}  // namespace diptych
