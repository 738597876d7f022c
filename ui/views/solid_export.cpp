#include "ui/views/solid_export.h"

#include "core/view/solid_export.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/model/saving.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"

namespace diptych {

bool hasLabelSurfaces(const Workbench& workbench) {
  const Document& document = workbench.document;
  const Description& after = document.shown(Side::after);
  return isVolume(after.grid) && detail::labelsOfSide(document.inputs(), after, document.shownLayers().after);
}

void exportLabelSurfaces(Workbench& workbench, QWidget* parent) {
  const Document& document = workbench.document;
  if (!document.mistake().empty()) return workbench.notices.fail("Not exported. " + sentence(document.mistake()));
  const auto save = [&workbench, inputs = document.inputs(),
                     request = workbench.previewer.currentRequest()](const QString& path) {
    const auto work = [=, &workbench, bytes = workbench.jobs.memoryBytes()](Engine& engine, const Job& job) -> Reply {
      return [&workbench, path,
              stl = std::make_shared<std::string>(detail::labelsAsStl(engine, inputs, request, bytes, job))] {
        saveFile(workbench, path, [stl] { return std::move(*stl); });
      };
    };
    workbench.jobs.compute("Making the surfaces", &workbench.notices, work);
  };
  askWhereToSave(parent, "Export label surfaces", bareName(document.work().name()) + "-labels.stl", "STL (*.stl)",
                 save);
}

}  // namespace diptych
