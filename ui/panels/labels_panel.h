#pragma once

class QAction;
class QWidget;

namespace diptych {

class LabelCensus;
struct Workbench;

/// The list of labels, and how they are drawn. `table` shows their measurements.
QWidget* makeLabelsPanel(Workbench& workbench, LabelCensus& census, QAction* table);

}  // namespace diptych
