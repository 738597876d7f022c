#include "ui/panels/device_picker.h"

#include <QMenu>
#include <QWidgetAction>

#include "ui/controls/widgets.h"
#include "ui/model/jobs.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"

namespace diptych {

DevicePicker::DevicePicker(Jobs& jobs) : jobs_(jobs) {
  setAccessibleName("Device");
  setIcon(diptych::icon("device"));
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  setPopupMode(InstantPopup);
  setMenu(new QMenu(this));
  // Queued, because the change may come from an action of the menu that is rebuilt.
  connect(&jobs, &Jobs::deviceChanged, this, &DevicePicker::refresh, Qt::QueuedConnection);
  refresh();
}

void DevicePicker::refresh() {
  menu()->clear();
  setEnabled(jobs_.devices().has_value());
  if (!jobs_.devices()) return setText("Looking for a GPU…");

  const QString whyNoGpu = toQt(jobs_.devices()->whyNoGpu);
  for (const DeviceInfo& info : jobs_.devices()->devices) {
    const QString name = info.device.isGpu() ? toQt(info.name) : QString("CPU, %1 threads").arg(info.processors);
    QAction* action = menu()->addAction(name + ", " + bytesText(info.memoryBytes), this,
                                        [this, device = info.device] { jobs_.setDevice(device); });
    action->setCheckable(true);
    action->setChecked(info.device == jobs_.device());
    connect(action, &QAction::triggered, action, [action] { action->setChecked(true); });
    if (action->isChecked()) setText(whyNoGpu.isEmpty() ? name : name + " (no GPU)");
  }
  setToolTip(plainTip(whyNoGpu.isEmpty() ? "The device that computes" : "No GPU: " + whyNoGpu));
  if (whyNoGpu.isEmpty()) return;

  QLabel* reason = makeLabel("No GPU: " + whyNoGpu, "muted");
  reason->setWordWrap(true);
  reason->setMargin(8);
  auto* note = new QWidgetAction(menu());
  note->setDefaultWidget(reason);
  menu()->addSeparator();
  menu()->addAction(note);
}

}  // namespace diptych
