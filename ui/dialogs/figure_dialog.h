#pragma once

namespace diptych {

class ViewArea;
struct Workbench;

/// Shows a figure of the work beside its choices, and saves or copies it.
void showFigureDialog(Workbench& workbench, ViewArea* views);

}  // namespace diptych
