#pragma once

class QAction;
class QWidget;

namespace diptych {

class LabelCensus;
struct Workbench;

/// Under the steps, one of the panels for display, labels and information. `table` shows the labels' measurements.
QWidget* makeInspector(Workbench& workbench, LabelCensus& census, QAction* table);

}  // namespace diptych
