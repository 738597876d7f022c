// Times a slider's drag in the real window, with views of 1920x1080 pixels:
//   window-benchmark PARAMETER INPUT [STEP...] [options of `diptych view`]

#include <QApplication>
#include <QMouseEvent>
#include <QOpenGLWidget>
#include <QTemporaryDir>
#include <QTimer>
#include <algorithm>
#include <format>
#include <iostream>

#include "app/view_arguments.h"
#include "core/run/export.h"
#include "ui/controls/value_slider.h"
#include "ui/model/workbench.h"
#include "ui/views/quad_canvas.h"
#include "ui/views/slice_scene.h"
#include "ui/views/slice_view.h"
#include "ui/window/application.h"
#include "ui/window/main_window.h"

namespace diptych {
namespace {

constexpr int warmUpMoves = 5, timedMoves = 100;

void waitUntil(const std::function<bool()>& condition) {
  QTimer heartbeat;
  heartbeat.start(std::chrono::milliseconds(50));
  while (!condition()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void settle(const Workbench& workbench) {
  waitUntil([&] { return workbench.isSettled(); });
  if (!workbench.previewer.isCurrent() || !workbench.document.mistake().empty()) {
    throw usageError("there is no picture; `diptych view` with the same arguments says why.");
  }
}

void sendMouse(QWidget* widget, QEvent::Type type, QPointF point) {
  QMouseEvent event(type, point, widget->mapToGlobal(point), type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                    Qt::LeftButton, {});
  QApplication::sendEvent(widget, &event);
}

void report(const std::string& what, std::vector<double> milliseconds) {
  std::ranges::sort(milliseconds);
  std::cout << std::format("{:<24} median {:8.2f} ms   95th percentile {:8.2f} ms\n", what,
                           milliseconds[milliseconds.size() / 2], milliseconds[milliseconds.size() * 95 / 100]);
}

/// Runs work that keeps the event loop going, and prints the longest time for which the loop was held up.
void reportLongestStall(const std::string& what, const std::function<void()>& work) {
  QElapsedTimer all, sinceTick;
  qint64 longest = 0;
  QTimer ticks;
  ticks.setTimerType(Qt::PreciseTimer);
  QObject::connect(&ticks, &QTimer::timeout, [&] { longest = std::max(longest, sinceTick.restart()); });
  all.start();
  sinceTick.start();
  ticks.start(std::chrono::milliseconds(2));
  work();
  std::cout << std::format("{:<24} took {:8} ms   longest stall {:6} ms\n", what, all.elapsed(), longest);
}

void exportResult(Workbench& workbench, const std::filesystem::path& path) {
  const Output output{.recipe = workbench.document.recipe(), .path = path};
  workbench.jobs.compute("Exporting", &workbench.notices,
                         [inputs = workbench.document.inputs(), output](Engine& engine, const Job& job) -> Reply {
                           exportOutputs(engine, inputs, {output}, {}, job);
                           return [] {};
                         });
  settle(workbench);
}

/// Each move waits for its final frame, so that every time belongs to one change.
void timeDrag(Workbench& workbench, QWidget* dragged, QPointF start, QOpenGLWidget* canvas) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point moved;
  const auto since = [&moved](Clock::time_point time) {
    return std::chrono::duration<double, std::milli>(time - moved).count();
  };
  std::optional<double> ready, shown, exact;
  QObject listener;
  QObject::connect(&workbench.previewer, &Previewer::frameChanged, &listener, [&] {
    exact = since(workbench.previewer.frame()->ready);
    ready = ready.value_or(*exact);
  });
  QObject::connect(canvas, &QOpenGLWidget::frameSwapped, &listener, [&] {
    if (ready && !shown) shown = since(Clock::now());
  });

  std::vector<double> toReady, toShown, toExact;
  sendMouse(dragged, QEvent::MouseButtonPress, start);
  for (int move = 1; std::ssize(toReady) < timedMoves; ++move) {
    settle(workbench);
    QApplication::processEvents();
    ready = shown = exact = std::nullopt;
    const Recipe old = workbench.document.recipe();
    moved = Clock::now();
    sendMouse(dragged, QEvent::MouseMove, start + QPointF((dragged->width() - 2 * start.x()) * (move % 127) / 127, 0));
    if (workbench.document.recipe() == old && move > 100 * timedMoves) throw usageError("the slider is stuck.");
    if (workbench.document.recipe() == old) continue;
    settle(workbench);
    waitUntil([&] { return shown.has_value(); });
    if (move <= warmUpMoves) continue;
    toReady.push_back(*ready);
    toShown.push_back(*shown);
    toExact.push_back(*exact);
  }
  report("To the first RGBA frame", toReady);
  report("To that frame shown", toShown);
  report("To the exact RGBA frame", toExact);
}

/// What the display itself takes: a bare VTK view of the same size, whose background changes.
void timeEmptyView() {
  QWidget window;
  QuadCanvas canvas(&window);
  window.resize(1920, 1080);
  canvas.widget()->resize(window.size());
  bool shown = false;
  QObject::connect(qobject_cast<QOpenGLWidget*>(canvas.widget()), &QOpenGLWidget::frameSwapped, [&] { shown = true; });
  window.show();
  std::vector<double> times;
  for (int move = 0; move < warmUpMoves + timedMoves / 2; ++move) {
    QElapsedTimer timer;
    timer.start();
    shown = false;
    canvas.show({}, QColor(move, move, move));
    waitUntil([&] { return shown; });
    if (move >= warmUpMoves) times.push_back(timer.nsecsElapsed() / 1e6);
  }
  report("An empty view shown", times);
}

void run(int argc, char** argv) {
  if (argc < 3) throw usageError("usage: window-benchmark PARAMETER INPUT [STEP...] [--device NAME]");
  const std::string parameter = argv[1];
  std::vector<std::string> words(argv + 1, argv + argc);
  words.front() = "view";
  const ViewArguments arguments = parseViewArguments(words);

  const QTemporaryDir home;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(variable, home.path().toLocal8Bit());
  int qtArgumentCount = 1;
  const std::unique_ptr<QApplication> application = makeApplication(qtArgumentCount, argv);
  Workbench workbench({.device = findDevice(arguments.device), .memoryBytes = arguments.open.memoryBytes});
  MainWindow window(workbench);
  window.opener().open({.names = {arguments.files.front(), arguments.labels, arguments.open, arguments.layers},
                        .steps = arguments.hasSteps ? std::optional(arguments.recipe.steps) : std::nullopt,
                        .settings = arguments.recipe});
  window.show();
  reportLongestStall("Opening", [&] { settle(workbench); });

  auto* slice = window.findChild<SliceView*>();
  QWidget* views = slice->parentWidget();
  window.resize(window.size() + QSize(1920, 1080) - views->size());
  waitUntil([&] { return views->size() == QSize(1920, 1080); });
  const QList<QWidget*> rows = window.findChildren<QWidget*>(QString::fromStdString(parameter));
  if (rows.isEmpty()) throw usageError("no step has a '" + parameter + "'.");
  std::cout << arguments.files.front() << ", " << parameter << ", on " << workbench.jobs.device().id() << '\n';
  settle(workbench);
  QWidget* dragged = rows.back()->findChild<ValueSlider*>();
  const QPointF start = dragged != nullptr ? QPointF(dragged->width() * 0.2, 10) : QPointF(560, 400);
  if (dragged == nullptr) {
    // A place has no slider: a click brings its pin, which is then dragged.
    dragged = slice;
    for (const auto type : {QEvent::MouseButtonPress, QEvent::MouseButtonRelease}) sendMouse(slice, type, start);
  }
  reportLongestStall("Dragging", [&] { timeDrag(workbench, dragged, start, slice->findChild<QOpenGLWidget*>()); });
  reportLongestStall("Exporting", [&] { exportResult(workbench, home.filePath("result.tif").toStdString()); });
  window.hide();
  timeEmptyView();
}

}  // namespace
}  // namespace diptych

int main(int argc, char** argv) {
  try {
    diptych::run(argc, argv);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "window-benchmark: " << error.what() << '\n';
    return 1;
  }
}
