#include "ui/window/main_window.h"

#include <QDialog>
#include <QDropEvent>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTableView>

#include "ui/controls/typed_field.h"
#include "ui/controls/widgets.h"
#include "ui/folder/folder_browser.h"
#include "ui/folder/folder_strip.h"
#include "ui/layers/layer_watcher.h"
#include "ui/layers/layers_panel.h"
#include "ui/model/folder.h"
#include "ui/model/label_census.h"
#include "ui/model/workbench.h"
#include "ui/panels/inspector.h"
#include "ui/panels/measure_panel.h"
#include "ui/panels/notice_bar.h"
#include "ui/panels/objects_panel.h"
#include "ui/panels/start_page.h"
#include "ui/panels/status_bar.h"
#include "ui/panels/view_bar.h"
#include "ui/panels/work_tabs.h"
#include "ui/style/messages.h"
#include "ui/style/text.h"
#include "ui/views/solid_panel.h"
#include "ui/views/view_area.h"
#include "ui/window/folder_menu.h"
#include "ui/window/menus.h"
#include "ui/window/paint_pacer.h"
#include "ui/window/steps_panel.h"

namespace diptych {
namespace {

constexpr Qt::Key peekKey = Qt::Key_O;

QString warningsText(const Work& work) {
  const Inputs& inputs = work.inputs;
  QStringList warnings{sentences(missingPartners(work)),
                       sentences(Inputs{inputs.image, inputs.labels}.warnings().messages())};
  for (const auto& [name, layer] : inputs.layers) warnings << sentences(layer.warnings.messages(), About::layer);
  warnings.removeAll("");
  return warnings.join('\n');
}

QStringList localFiles(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  return paths;
}

}  // namespace

MainWindow::MainWindow(Workbench& workbench)
    : workbench_(workbench),
      commands_(this, workbench.document),
      opener_(workbench, this),
      layerOpener_(workbench, this),
      keeper_(workbench, this),
      views_(new ViewArea(workbench)) {
  new LayerWatcher(workbench, this);
  new PaintPacer(workbench, this);
  const WindowParts parts{this, workbench, commands_, opener_, layerOpener_, keeper_, views_};
  addFileMenu(parts);
  addEditMenu(parts);
  addViewMenu(parts);
  auto* browser = new FolderBrowser(workbench, this);
  addFolderMenu(parts, *browser);
  addMeasureMenu(parts);
  addHelpMenu(parts);
  addTools(parts);
  commands_.refresh();
  setStatusBar(makeStatusBar(workbench));
  setAcceptDrops(true);

  auto* start = new StartPage(workbench, commands_["open"]);
  connect(start, &StartPage::chosen, this, [this](const QString& name) { opener_.open(name); });
  workPage_ = makeWorkPage(*browser);
  auto* pages = new QStackedWidget;
  pages->addWidget(start);
  pages->addWidget(workPage_);
  setCentralWidget(pages);
  connect(&workbench.document, &Document::inputsChanged, this, [this, pages] {
    pages->setCurrentIndex(workbench_.document.isOpen() ? 1 : 0);
    if (workbench_.document.isOpen()) views_->setFocus();
  });
  connect(&workbench.document, &Document::leaving, this, [this] { enterPending(this); });
  connect(&workbench.document, &Document::changed, this, &MainWindow::showTitle);
  showTitle();
  showFailures();
  for (QTableView* table : findChildren<QTableView*>()) table->installEventFilter(this);

  const QSettings settings;
  constexpr QSize usual(1400, 860), roomForFrame(20, 60);
  resize(usual.boundedTo(screen()->availableSize()));
  const bool fits = QRect({}, screen()->availableSize()).contains(QRect({}, usual + roomForFrame));
  if (!restoreGeometry(settings.value("geometry").toByteArray()) && !fits) setWindowState(Qt::WindowMaximized);
  workPage_->restoreState(settings.value("panels").toByteArray());
}

// A field that loses the focus tells its dialog, which must then still be whole.
MainWindow::~MainWindow() {
  for (QDialog* dialog : findChildren<QDialog*>()) dialog->hide();
}

QSplitter* MainWindow::makeWorkPage(FolderBrowser& browser) {
  auto* pictures = new QWidget;
  QVBoxLayout *underTabs = makeColumn(pictures, 0), *left = makeColumn(nullptr, 0);
  QHBoxLayout* besideStrip = makeRow(nullptr, 0);
  underTabs->addWidget(makeWorkTabs(workbench_.document, commands_["close"]));
  underTabs->addLayout(besideStrip, 1);
  besideStrip->addWidget(makeFolderStrip(workbench_, browser, commands_["strip"], commands_["batch"]));
  besideStrip->addLayout(left, 1);
  left->addWidget(views_, 1);
  left->addWidget(makeSolidPanel(workbench_));
  left->addWidget(new ViewBar(workbench_));
  auto* census = new LabelCensus(workbench_, this);
  left->addWidget(makeObjectsPanel(workbench_, *census, commands_["objects"]));
  left->addWidget(new MeasurePanel(workbench_));

  auto* controls = new QWidget;
  controls->setMinimumWidth(320);
  QVBoxLayout* right = makeColumn(controls, 0);
  right->addWidget(new LayersPanel(workbench_, layerOpener_, commands_["add-layer"]));
  right->addWidget(makeStepsPanel(workbench_, commands_), 1);
  right->addWidget(makeRule());
  right->addWidget(makeInspector(workbench_, *census, commands_["objects"]));

  auto* splitter = new QSplitter;
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  splitter->addWidget(pictures);
  splitter->addWidget(controls);
  splitter->setStretchFactor(0, 1);
  splitter->setSizes({1, 360});
  return splitter;
}

void MainWindow::showFailures() {
  // Not among the pages, of which the current one is always on top.
  auto* bar = new NoticeBar(workbench_.notices, this, views_);
  connect(&workbench_.jobs, &Jobs::failed, this, [this](const QString& message, ErrorCode code) {
    Notice notice{Notice::Level::error, message};
    if (code == ErrorCode::device && workbench_.jobs.device().isGpu()) {
      notice.text += " Your work is kept.";
      notice.actionText = "Use the CPU";
      notice.action = [this] { workbench_.jobs.setDevice({}); };
    }
    Q_EMIT workbench_.notices.posted(notice);
  });
  // A file's warnings come and go with its tab.
  const auto followFile = [this, bar, shown = QString(), source = std::uint64_t{}]() mutable {
    const Inputs& inputs = workbench_.document.inputs();
    const std::uint64_t current = inputs.image.source ? inputs.image.source->serial() + 1 : 0;
    if (std::exchange(source, current) == current) return;
    bar->withdraw(std::exchange(shown, warningsText(workbench_.document.work())));
    if (!shown.isEmpty()) workbench_.notices.warn(shown);
  };
  connect(&workbench_.document, &Document::inputsChanged, this, followFile);
  // A failed preview is reported for as long as it is the reason for what is on screen.
  connect(&workbench_.previewer, &Previewer::frameChanged, this, [this, bar, reported = QString()]() mutable {
    const QString& failure = workbench_.previewer.failure();
    if (failure == reported) return;
    bar->withdraw(std::exchange(reported, failure));
    if (!failure.isEmpty()) workbench_.notices.fail(failure);
  });
}

void MainWindow::showTitle() {
  const Document& document = workbench_.document;
  const QString synthetic = document.input().metadata.contains("synthetic") ? " (synthetic)" : "";
  const QString name = shortName(document.work().name()).replace("[*]", "[*][*]");  // Qt's mark for unsaved work.
  setWindowTitle(document.isOpen() ? name + synthetic + "[*] – Diptych" : "Diptych");
  setWindowModified(document.work().isModified());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!localFiles(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  const QStringList paths = localFiles(*event->mimeData());
  const auto open = [this](const QString& path) { opener_.open(path); };
  const bool isOnView =
      views_->isVisible() && views_->rect().contains(views_->mapFrom(this, event->position().toPoint()));
  if (isOnView && !paths.isEmpty() && std::ranges::all_of(paths, Opener::isData)) {
    layerOpener_.offer(paths, open);
  } else {
    std::ranges::for_each(paths, open);
  }
  // A move would let the file manager delete the file.
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

// A table would keep the key for a search among its rows.
bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::KeyPress || static_cast<QKeyEvent*>(event)->key() != peekKey)
    return QMainWindow::eventFilter(watched, event);
  event->ignore();
  return true;
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
  if (event->key() == peekKey && event->modifiers() == Qt::NoModifier) return workbench_.pointer.setPeeking(true);
  if (event->key() == Qt::Key_Escape) return workbench_.pointer.setTool(Tool::move);
  QMainWindow::keyPressEvent(event);
}

void MainWindow::keyReleaseEvent(QKeyEvent* event) {
  if (event->key() == peekKey && !event->isAutoRepeat()) workbench_.pointer.setPeeking(false);
}

void MainWindow::changeEvent(QEvent* event) {
  // The key's release goes to whichever window is active by then.
  if (event->type() == QEvent::ActivationChange) workbench_.pointer.setPeeking(false);
  QMainWindow::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  enterPending(this);
  QSettings settings;
  settings.setValue("geometry", saveGeometry());
  if (workbench_.document.isOpen()) settings.setValue("panels", workPage_->saveState());
  if (quitAgreed_ || keeper_.isSafeToQuit()) return;
  event->ignore();
  keeper_.prepareToQuit([this] {
    quitAgreed_ = true;
    close();
  });
}

}  // namespace diptych
