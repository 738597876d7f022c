#pragma once

class QAction;
class QWidget;

namespace diptych {

class LabelCensus;
struct Workbench;

/// A table of the labels' measurements. It is in sight while there are labels and `wanted` is checked.
QWidget* makeObjectsPanel(Workbench& workbench, LabelCensus& census, QAction* wanted);

}  // namespace diptych
