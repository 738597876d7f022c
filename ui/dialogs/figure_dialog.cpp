#include "ui/dialogs/figure_dialog.h"

#include <QBuffer>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QPushButton>
#include <QSpinBox>

#include "ui/controls/widgets.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/model/saving.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"
#include "ui/views/view_area.h"

namespace diptych {
namespace {

void drawFigure(Workbench& workbench, ViewArea* views, int width, const std::function<void(const QImage&)>& take) {
  if (!workbench.previewer.frame()) return;
  const double scale = 1.0 * width / views->width(), finer = scale / views->devicePixelRatio();
  FrameRequest request = workbench.previewer.currentRequest();
  for (SliceRequest& slice : request.slices) slice.camera = slice.camera.refined(finer);
  request.gridSpacing *= finer;
  const auto work = [=, &workbench, inputs = workbench.document.inputs()](Engine& engine, const Job& job) -> Reply {
    return [=, &workbench, frame = finalFrame(engine, inputs, request, job)] {
      if (workbench.document.inputs().image.source == inputs.image.source) return take(views->figure(frame, scale));
      workbench.notices.warn("The figure was dropped, since another file took its place.");
    };
  };
  workbench.jobs.compute("Drawing the figure", views, work);
}

void savePng(Workbench& workbench, const QString& path, const QImage& figure) {
  saveFile(workbench, path, [figure] {
    QBuffer png;
    figure.save(&png, "PNG");
    return png.data().toStdString();
  });
}

}  // namespace

void showFigureDialog(Workbench& workbench, ViewArea* views) {
  auto* dialog = new FormDialog(views, "Figure", "Save…");
  auto* width = new QSpinBox;
  width->setAccessibleName("Width");
  width->setRange(200, 8000);
  width->setSuffix(" pixels");
  QLabel* height = makeLabel({}, "muted");
  QObject::connect(width, &QSpinBox::valueChanged, height, [=](int pixels) {
    height->setText(
        QString("%1 pixels, as the view is shaped").arg(qRound(1.0 * pixels * views->height() / views->width())));
  });
  width->setValue(2 * views->width());
  dialog->form()->addRow("Width", width);
  dialog->form()->addRow("Height", height);

  QObject::connect(dialog->buttons()->addButton("Copy", QDialogButtonBox::ActionRole), &QPushButton::clicked, views,
                   [=, &workbench] {
                     drawFigure(workbench, views, width->value(), [&workbench](const QImage& figure) {
                       QGuiApplication::clipboard()->setImage(figure);
                       workbench.notices.tell("Copied the figure.");
                     });
                     dialog->reject();
                   });
  QObject::connect(dialog, &QDialog::accepted, views, [=, &workbench] {
    const auto save = [&workbench, views, pixels = width->value()](const QString& path) {
      drawFigure(workbench, views, pixels,
                 [&workbench, path](const QImage& figure) { savePng(workbench, path, figure); });
    };
    askWhereToSave(views, "Save figure", bareName(workbench.document.work().name()) + "-figure.png", "PNG (*.png)",
                   save);
  });
  dialog->open();
}

}  // namespace diptych
