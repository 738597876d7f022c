#pragma once

class QWidget;

namespace diptych {

struct Workbench;

/// True if after is a volume that has labels, or is labels.
bool hasLabelSurfaces(const Workbench& workbench);
/// Asks for a name, and writes the surfaces of the labels on show as STL.
void exportLabelSurfaces(Workbench& workbench, QWidget* parent);

}  // namespace diptych
