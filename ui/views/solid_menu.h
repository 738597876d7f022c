#pragma once

class QToolButton;

namespace diptych {

struct Workbench;

/// A button for the corner of the 3D view, with the standard views and the way to its other controls.
QToolButton* makeSolidMenuButton(Workbench& workbench);

}  // namespace diptych
