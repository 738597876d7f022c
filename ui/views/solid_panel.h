#pragma once

class QWidget;

namespace diptych {

struct Workbench;

/// A volume's style, opacity and clipping box. It shows itself while the 3D view of one fills the window.
QWidget* makeSolidPanel(Workbench& workbench);

}  // namespace diptych
