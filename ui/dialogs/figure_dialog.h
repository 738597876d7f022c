#pragma once

namespace diptych {

class ViewArea;
struct Workbench;

/// Asks for a size, computes the views afresh at that size, and saves or copies them with their bars and captions.
void showFigureDialog(Workbench& workbench, ViewArea* views);

}  // namespace diptych
