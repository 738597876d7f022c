#pragma once

class QWidget;

namespace diptych {

struct Workbench;

/// Shows the next dozen random samples of the recipe. A click makes one the current sample.
void showContactSheet(Workbench& workbench, QWidget* parent);

}  // namespace diptych
