#pragma once

class QWidget;

namespace diptych {

struct Workbench;

/// What the result and the input are, and the file's own tags.
QWidget* makeInfoPanel(Workbench& workbench);

}  // namespace diptych
