#include "ui/panels/steps_panel.h"

#include <QAction>
#include <QPushButton>

#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/steps/step_gallery.h"
#include "ui/steps/step_list.h"
#include "ui/style/icons.h"

namespace diptych {

QWidget* makeStepsPanel(Workbench& workbench, QAction* addStep) {
  auto* add = new QPushButton(icon("add"), "Add step");
  add->setToolTip(addStep->toolTip());
  QObject::connect(add, &QPushButton::clicked, addStep, &QAction::trigger);
  QObject::connect(addStep, &QAction::triggered, add, [&workbench, add] { new StepGallery(workbench, add); });

  QHBoxLayout* header = makeRow();
  header->setContentsMargins(12, 8, 10, 2);
  header->addWidget(makeLabel("Steps", "heading"), 1);
  header->addWidget(add);

  auto* panel = new QWidget;
  QVBoxLayout* column = makeColumn(panel);
  column->addLayout(header);
  column->addWidget(new StepList(workbench), 1);
  return panel;
}

}  // namespace diptych
