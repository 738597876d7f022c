#pragma once

class QWidget;

namespace diptych {

struct Workbench;

/// A table of the objects in a result that is labels. A click on a row goes to its object. Hidden for other results.
QWidget* makeObjectsPanel(Workbench& workbench);

}  // namespace diptych
