#include "ui/model/saving.h"

#include <algorithm>

#include "core/io/write.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"

namespace diptych {

bool saveFile(Workbench& workbench, const QString& path, const std::function<std::string()>& contents) {
  WriteOptions options{.overwrite = true};
  for (const Work& work : workbench.document.works()) {
    std::ranges::copy(work.inputs.image.files, std::back_inserter(options.protectedFiles));
    if (work.inputs.labels) std::ranges::copy(work.inputs.labels->files, std::back_inserter(options.protectedFiles));
  }
  try {
    writeTextFile(toPath(path), contents(), options);
  } catch (const Error& error) {
    workbench.notices.fail(sentence(error.what()));
    return false;
  }
  workbench.notices.tell("Saved " + shortName(path.toStdString()) + ".");
  return true;
}

}  // namespace diptych
