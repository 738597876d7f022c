#pragma once

#include <QWidget>

namespace diptych {

class Commands;
struct Workbench;

/// The list of steps under its heading and the buttons for the commands that concern the whole recipe.
QWidget* makeStepsPanel(Workbench& workbench, const Commands& commands);

}  // namespace diptych
