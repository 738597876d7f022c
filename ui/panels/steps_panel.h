#pragma once

#include <QWidget>

namespace diptych {

struct Workbench;

/// The list of steps under its heading and its button for adding one.
QWidget* makeStepsPanel(Workbench& workbench, QAction* addStep);

}  // namespace diptych
