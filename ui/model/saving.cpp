#include "ui/model/saving.h"

#include <algorithm>

#include "core/io/write.h"
#include "ui/model/workbench.h"
#include "ui/style/messages.h"
#include "ui/style/text.h"

namespace diptych {

void saveFile(Workbench& workbench, const QString& path, const std::function<std::string()>& contents,
              const std::function<void()>& saved) {
  const WriteOptions options{.overwrite = true, .protectedFiles = workbench.document.filesInUse()};
  Notices& notices = workbench.notices;
  workbench.jobs.save(&notices, [=, &notices]() -> Reply {
    try {
      writeTextFile(toPath(path), contents(), options);
    } catch (const std::exception& error) {
      return [&notices, why = sentence(error)] { notices.fail("Not saved. " + why); };
    }
    return [=, &notices] {
      notices.tell("Saved " + shortName(path.toStdString()) + ".");
      if (saved) saved();
    };
  });
}

}  // namespace diptych
