#pragma once

class QWidget;

namespace diptych {

struct Workbench;

/// Asks for inputs and an output folder, and runs the recipe over them in the background as `diptych batch` does.
void showBatchDialog(Workbench& workbench, QWidget* parent);

}  // namespace diptych
