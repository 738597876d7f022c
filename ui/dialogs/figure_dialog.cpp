#include "ui/dialogs/figure_dialog.h"

#include <QClipboard>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QPushButton>
#include <QTimer>

#include "kernels/runtime/error.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/figure/figure_form.h"
#include "ui/figure/figure_layout.h"
#include "ui/figure/figure_painting.h"
#include "ui/figure/figure_setup.h"
#include "ui/model/saving.h"
#include "ui/model/workbench.h"
#include "ui/style/messages.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/solid_view.h"
#include "ui/views/view_area.h"

namespace diptych {
namespace {

/// A page on a desk.
class PagePreview : public QWidget {
 public:
  PagePreview() {
    setAccessibleName("Figure preview");
    setMinimumSize(380, 300);
  }

  QSize sizeHint() const override { return {620, 500}; }
  void setPage(const QImage& page) {
    page_ = page;
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(rect(), themed(colour::canvas));
    if (page_.isNull()) return;
    QImage shown =
        page_.scaled((size() - QSize(24, 24)) * devicePixelRatio(), Qt::KeepAspectRatio, Qt::SmoothTransformation);
    shown.setDevicePixelRatio(devicePixelRatio());
    QRect area({}, shown.deviceIndependentSize().toSize());
    area.moveCenter(rect().center());
    painter.fillRect(area.adjusted(-1, -1, 1, 1), themed(colour::faint));
    painter.drawImage(area.topLeft(), shown);
  }

 private:
  QImage page_;
};

bool hasSolid(const FigureOptions& options) { return std::ranges::count(options.views, "3d") > 0; }

/// The 3D view renders on the interface thread, as all OpenGL does.
void addSolids(Figure& figure, SolidView& solid, Compare compare, SolidCanvas::Care care) {
  if (!figure.views.back().isSolid()) return;
  if (solid.finalSolids() == nullptr) throw usageError("the 3D view is not finished yet.");
  const bool holdsBoth = compare == Compare::wipe || compare == Compare::sideBySide;
  if (!holdsBoth && figure.options.sides != (compare == Compare::result ? FigureSides::after : FigureSides::compared))
    throw usageError(
        "3D is drawn as the window has it. Wipe there, or put the sides side by side, to choose among them.");
  for (const Side side : bothSides) figure.solidLabels[side] = solid.finalSolids()->sides[side].labels;
  for (const FigurePanel& panel : layOut(figure).panels) {
    if (panel.view + 1 != figure.views.size()) continue;
    const QSize pixels = (panel.area.size() * figure.options.dpi / figureUnitsPerInch).toSize();
    figure.views.back().solids[panel.side] =
        solid.picture(figure.isCompared() ? std::nullopt : std::optional(panel.side), pixels,
                      figureColours(figure.options.dark).paper, care);
  }
}

class FigureDialog : public FormDialog {
 public:
  FigureDialog(Workbench& workbench, ViewArea* views)
      : FormDialog(views, "Figure", "Save…"),
        workbench_(workbench),
        solid_(*views->solidView()),
        choices_(new FigureForm(workbench.document, solid_.isVisible(), isZoomedIn(workbench))),
        copy_(buttons()->addButton("Copy", QDialogButtonBox::ActionRole)) {
    auto* column = new QWidget;
    column->setFixedWidth(300);
    QVBoxLayout* right = makeColumn(column, 10);
    for (QWidget* widget : std::initializer_list<QWidget*>{choices_, size_, note_}) right->addWidget(widget);
    right->addStretch();
    auto* body = new QWidget;
    body->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    QHBoxLayout* row = makeRow(body, 18);
    row->addWidget(preview_, 1);
    row->addWidget(column);
    form()->addRow(body);
    copy_->setAutoDefault(false);

    // Typing a title should not start a figure at each letter.
    pause_.setSingleShot(true);
    pause_.setInterval(std::chrono::milliseconds(120));
    const auto refreshSoon = [this] { pause_.start(); };
    connect(&pause_, &QTimer::timeout, this, &FigureDialog::refresh);
    connect(choices_, &FigureForm::changed, this, refreshSoon);
    connect(&workbench.previewer, &Previewer::frameChanged, this, refreshSoon);
    connect(&solid_, &SolidView::solidsChanged, this, refreshSoon);
    connect(copy_, &QPushButton::clicked, this, &FigureDialog::copy);
    connect(this, &QDialog::finished, this, [this] { workbench_.jobs.cancel(Channel::figure); });
    refresh();
  }

  void accept() override {
    const std::optional<Figure> figure = figureFor(choices_->options(), SolidCanvas::Care::print);
    if (!figure) return;
    choices_->remember();
    FormDialog::accept();
    const auto save = [&workbench = workbench_, figure](const QString& path) {
      workbench.jobs.compute(
          "Drawing the figure", &workbench.notices, [=, &workbench](Engine& engine, const Job& job) -> Reply {
            Figure computed = *figure;
            computeFigure(engine, computed, job);
            return [&workbench, path, file = figureFile(computed, detail::figureFormatOf(toPath(path)))] {
              saveFile(workbench, path, [file] { return file; });
            };
          });
    };
    const QString type = choices_->extension();
    askWhereToSave(parentWidget(), "Save figure", bareName(workbench_.document.work().name()) + "-figure." + type,
                   type.toUpper() + " (*." + type + ")", save);
  }

 private:
  /// Nothing, with the reason on show, if the choices make no figure.
  std::optional<Figure> figureFor(const FigureOptions& options, SolidCanvas::Care care) {
    const Document& document = workbench_.document;
    try {
      if (options.views.empty()) throw usageError("choose a view.");
      if (!document.mistake().empty()) throw usageError(document.mistake());
      detail::checkFigureSize(choices_->options());
      Figure figure = setUpFigure(workbench_, options);
      addSolids(figure, solid_, document.compare(), care);
      return figure;
    } catch (const Error& error) {
      refuse(sentence(error));
      return std::nullopt;
    }
  }

  void refuse(const QString& why) {
    preview_->setPage({});
    size_->clear();
    setNote(note_, why);
    for (QPushButton* button : {goButton(), copy_}) button->setEnabled(false);
  }

  void refresh() {
    if (result() == Accepted) return;
    const std::uint64_t serial = ++serial_;
    FigureOptions options = choices_->options();
    // The contrast is the window's, which is not settled before its picture is.
    if (!workbench_.previewer.isCurrent() || (hasSolid(options) && solid_.finalSolids() == nullptr)) {
      refuse(workbench_.previewer.failure());
      return size_->setText("Waiting for the window’s picture…");
    }
    constexpr double previewPixels = 1300;
    const int dpi = options.dpi;
    options.dpi = std::min<int>(dpi, previewPixels * detail::millimetresPerInch / options.widthMillimetres);
    const std::optional<Figure> figure = figureFor(options, SolidCanvas::Care::usual);
    if (!figure) return;
    for (QPushButton* button : {goButton(), copy_}) button->setEnabled(true);
    const auto work = [=, this](Engine& engine, const Job& job, const Send& send) {
      Figure computed = *figure;
      computeFigure(engine, computed, job);
      send([=, this, page = figureImage(computed), inches = layOut(computed).size / figureUnitsPerInch,
            warnings = figureWarnings(computed)] {
        if (serial != serial_) return;
        preview_->setPage(page);
        const QSize millimetres = (inches * detail::millimetresPerInch).toSize(), pixels = (inches * dpi).toSize();
        size_->setText(QString("%1 × %2 mm, about %3 × %4 pixels")
                           .arg(millimetres.width())
                           .arg(millimetres.height())
                           .arg(pixels.width())
                           .arg(pixels.height()));
        setNote(note_, warnings.empty() ? "" : sentence(warnings.front()));
      });
    };
    workbench_.jobs.ask(Channel::figure, this, work, [this, serial](const QString& why) {
      if (serial == serial_) refuse(why);
    });
  }

  void copy() {
    const std::optional<Figure> figure = figureFor(choices_->options(), SolidCanvas::Care::print);
    if (!figure) return;
    choices_->remember();
    Notices& notices = workbench_.notices;
    workbench_.jobs.compute("Drawing the figure", &notices,
                            [figure, &notices](Engine& engine, const Job& job) -> Reply {
                              Figure computed = *figure;
                              computeFigure(engine, computed, job);
                              return [&notices, image = figureImage(computed)] {
                                QGuiApplication::clipboard()->setImage(image);
                                notices.tell("Copied the figure.");
                              };
                            });
    FormDialog::accept();
  }

  Workbench& workbench_;
  SolidView& solid_;
  FigureForm* choices_;
  QPushButton* copy_;
  PagePreview* preview_ = new PagePreview;
  QLabel *size_ = makeLabel({}, "muted"), *note_ = makeNote("warning");
  QTimer pause_;
  std::uint64_t serial_ = 0;
};

}  // namespace

void showFigureDialog(Workbench& workbench, ViewArea* views) { (new FigureDialog(workbench, views))->open(); }

}  // namespace diptych
