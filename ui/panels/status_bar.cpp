#include "ui/panels/status_bar.h"

#include <QStatusBar>
#include <algorithm>

#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/panels/cursor_readout.h"
#include "ui/panels/task_list.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

QString deviceText(const Jobs& jobs) {
  if (!jobs.devices()) return {};
  const auto info = std::ranges::find(jobs.devices()->devices, jobs.device(), &DeviceInfo::device);
  if (info == jobs.devices()->devices.end()) return toQt(jobs.device().id());
  return (info->device.isGpu() ? toQt(info->name) : "CPU") + ", " + bytesText(info->memoryBytes);
}

}  // namespace

QStatusBar* makeStatusBar(Workbench& workbench) {
  QLabel* time = makeLabel({}, "muted");
  time->setToolTip("The time taken to compute and colour the picture");
  time->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  time->setFixedWidth(time->fontMetrics().horizontalAdvance("0000 ms"));
  QLabel* device = makeLabel({}, "muted");
  device->setContentsMargins(10, 0, 8, 0);
  QObject::connect(&workbench.previewer, &Previewer::frameChanged, time, [&workbench, time] {
    const auto& frame = workbench.previewer.frame();
    time->setText(frame ? durationText(std::chrono::duration<double>(frame->ready - frame->begun).count()) : "");
  });
  QObject::connect(&workbench.jobs, &Jobs::deviceChanged, device,
                   [&workbench, device] { device->setText(deviceText(workbench.jobs)); });

  QLabel* mistake = makeLabel("A step has a mistake, so this is not the result", "error");
  mistake->setContentsMargins(10, 0, 8, 0);
  QObject::connect(&workbench.document, &Document::recipeChanged, mistake, [&workbench, mistake] {
    mistake->setVisible(!workbench.document.mistake().empty());
    mistake->setToolTip(plainTip(toQt(workbench.document.mistake())));
  });

  auto* bar = new QStatusBar;
  bar->setSizeGripEnabled(false);
  bar->setFixedHeight(bar->fontMetrics().height() + 14);
  bar->addPermanentWidget(new CursorReadout(workbench), 1);
  bar->addPermanentWidget(mistake);
  mistake->hide();
  bar->addPermanentWidget(new TaskList(workbench.jobs));
  bar->addPermanentWidget(time);
  bar->addPermanentWidget(device);
  return bar;
}

}  // namespace diptych
