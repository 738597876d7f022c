#include "ui/window/steps_panel.h"

#include <QAction>
#include <QPushButton>

#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/steps/sampling_popup.h"
#include "ui/steps/step_gallery.h"
#include "ui/steps/step_list.h"
#include "ui/style/icons.h"
#include "ui/window/commands.h"

namespace diptych {

QWidget* makeStepsPanel(Workbench& workbench, const Commands& commands) {
  QAction* addStep = commands["add"];
  auto* add = new QPushButton(icon("add"), "Add step");
  add->setToolTip(addStep->toolTip());
  QObject::connect(add, &QPushButton::clicked, addStep, &QAction::trigger);
  QObject::connect(addStep, &QAction::triggered, add, [&workbench, add] { new StepGallery(workbench, add); });

  Document& document = workbench.document;
  QObject::connect(commands["sampling"], &QAction::triggered, add,
                   [&document, add] { showSamplingPopup(document, add); });

  QLabel* sample = makeLabel({}, "muted");
  sample->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QObject::connect(&document, &Document::recipeChanged, sample, [&document, sample] {
    sample->setText(document.recipe().sample == 0 ? "" : QString("sample %1").arg(document.recipe().sample));
  });

  QHBoxLayout* header = makeRow();
  header->setContentsMargins(12, 8, 10, 2);
  header->addWidget(makeLabel("Steps", "heading"));
  header->addWidget(sample, 1);
  for (const char* name : {"add-layer", "dice", "contact-sheet", "sampling"}) {
    QToolButton* button = makeIconButton(name, commands[name]->iconText());
    button->setDefaultAction(commands[name]);
    header->addWidget(button);
  }
  header->addWidget(add);

  auto* panel = new QWidget;
  QVBoxLayout* column = makeColumn(panel);
  column->addLayout(header);
  column->addWidget(new StepList(workbench), 1);
  return panel;
}

}  // namespace diptych
