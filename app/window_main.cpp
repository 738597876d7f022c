#include <QApplication>
#include <QBuffer>
#include <QTimer>
#include <iostream>

#include "app/errors.h"
#include "app/finding_text.h"
#include "app/view_arguments.h"
#include "core/io/write.h"
#include "core/steps/json.h"
#include "core/workspace/workspace_file.h"
#include "kernels/runtime/parallel.h"
#include "ui/figure/figure_painting.h"
#include "ui/figure/figure_setup.h"
#include "ui/model/workbench.h"
#include "ui/window/application.h"
#include "ui/window/autosave.h"
#include "ui/window/main_window.h"

namespace diptych {
namespace {

void openFiles(const ViewArguments& arguments, Opener& opener) {
  for (std::size_t i = 0; i < arguments.files.size(); ++i) {
    OpenRequest request{.names = {.image = arguments.files[i], .options = arguments.open}};
    if (!arguments.compare.empty()) request.compare = parseCompare(arguments.compare);
    if (i == 0) {
      request.names.labels = arguments.labels;
      request.names.layers = arguments.layers;
      request.settings = arguments.recipe;
      if (arguments.hasSteps) request.steps = arguments.recipe.steps;
    }
    opener.open(request);
  }
}

/// Runs the window until its picture is final. Throws what the window would only have shown.
void settle(Workbench& workbench) {
  std::optional<Error> failure;
  QTimer poll;
  QObject::connect(&workbench.jobs, &Jobs::failed, &poll, [&](const QString& message, ErrorCode code) {
    if (!failure) failure.emplace(code, message.toStdString());
  });
  // Twice running, because a final frame can change the layout and so call for another.
  QObject::connect(&poll, &QTimer::timeout, &poll, [&, wasSettled = false]() mutable {
    if (failure || (std::exchange(wasSettled, workbench.isSettled()) && wasSettled)) QApplication::exit();
  });
  poll.start(std::chrono::milliseconds(30));
  QApplication::exec();

  if (failure) throw Error(*failure);
  if (QApplication::activeModalWidget() != nullptr) {
    throw Error(ErrorCode::file, "the window needs an answer to open this; open it there, and save a workspace.");
  }
  if (!workbench.document.mistake().empty()) throw usageError(workbench.document.mistake());
  if (const QString& why = workbench.previewer.failure(); !why.isEmpty())
    throw Error(ErrorCode::file, why.toStdString());
  if (!workbench.isSettled()) throw Error(ErrorCode::cancelled, "the window was closed before its picture was final.");
}

void saveScreenshot(const ViewArguments& arguments, Workbench& workbench, QWidget& window) {
  settle(workbench);
  QBuffer png;
  window.grab().save(&png, "PNG");
  const WriteOptions writing{.overwrite = arguments.overwrite, .protectedFiles = workbench.document.filesInUse()};
  writeTextFile(arguments.screenshot, png.data().toStdString(), writing);
}

void printWarning(const std::string& text) { printError("warning: " + text); }

/// Opens the input as the window would, and lets its contrast settle on views that fit the data.
void openUnseen(const ViewArguments& arguments, Workbench& workbench) {
  Document& document = workbench.document;
  QWidget parentOfQuestions;
  std::string refusal;
  QObject::connect(&workbench.notices, &Notices::posted, &parentOfQuestions, [&](const Notice& notice) {
    if (notice.level == Notice::Level::warning) printWarning(notice.text.toStdString());
    if (notice.level == Notice::Level::error) refusal = notice.text.toStdString();
  });
  QObject::connect(&document, &Document::changed, &parentOfQuestions,
                   [&] { workbench.previewer.setSlices(fittedSlices(document)); });
  Opener opener(workbench, &parentOfQuestions);
  openFiles(arguments, opener);
  workbench.jobs.findDevices(arguments.device);
  settle(workbench);
  if (!refusal.empty() || !document.isOpen()) throw Error(ErrorCode::file, refusal);
  if (arguments.compare.empty()) return;
  const Compare compare = parseCompare(arguments.compare);
  document.changeView([compare](ViewSettings& view) { view.compare = compare; });
  if (document.compare() != compare)
    throw usageError("before and after cannot be compared by " + arguments.compare + ".");
  settle(workbench);
}

void saveFigure(const ViewArguments& arguments, Workbench& workbench) {
  checkWritable(arguments.figure, {.overwrite = arguments.overwrite});
  if (arguments.hasSteps && isWorkspaceName(arguments.files.front()))
    throw usageError("a workspace has its own steps.");
  openUnseen(arguments, workbench);
  const Document& document = workbench.document;
  const WriteOptions writing{.overwrite = arguments.overwrite, .protectedFiles = document.filesInUse()};
  checkWritable(arguments.figure, writing);
  for (const std::string& warning : document.inputs().warnings()) printWarning(warning);
  if (document.view().soloPane == "3d") printWarning("the 3D view needs OpenGL, so the figure shows the flat views.");
  if (!document.view().framings.empty()) printWarning("the figure shows all the data, and not the workspace's zoom.");

  FigureOptions options = arguments.figureOptions;
  if (!options.sides && arguments.compare == toText(Compare::wipe)) options.sides = FigureSides::compared;
  if (!options.sides && arguments.compare == toText(Compare::sideBySide)) options.sides = FigureSides::both;
  Figure figure = setUpFigure(workbench, options);
  workbench.jobs.compute("Figure", &workbench.jobs, [&figure](Engine& engine, const Job& job) -> Reply {
    computeFigure(engine, figure, job);
    return {};
  });
  settle(workbench);
  for (std::size_t i = 0; i < figure.frame->steps.size(); ++i) {
    const StepOutcome& step = figure.frame->steps[i];
    for (const std::string& warning : step.warnings) printWarning(stepId(figure.request.recipe, i) + ": " + warning);
    for (const Finding& finding : step.findings) std::cout << findingText(finding) << "\n";
    for (const std::string& remark : step.remarks) std::cout << remark << "\n";
  }
  std::ranges::for_each(figureWarnings(figure), printWarning);
  writeTextFile(arguments.figure, figureFile(figure, detail::figureFormatOf(arguments.figure)), writing);
}

/// The recipe is the window's answer, so closing loses nothing and asks nothing.
int runForRecipe(const ViewArguments& arguments, Workbench& workbench, MainWindow& window) {
  checkWritable(arguments.recipeOut, {.overwrite = arguments.overwrite});
  window.closeWithoutSaving();
  const Document& document = workbench.document;
  std::optional<Recipe> last;
  const auto remembering = QObject::connect(&document, &Document::changed, &window, [&] {
    if (document.isOpen()) last = document.recipe();
  });
  const int status = QApplication::exec();
  QObject::disconnect(remembering);
  if (!last) throw Error(ErrorCode::file, "the window was closed before anything was open, so there is no recipe.");
  writeTextFile(arguments.recipeOut, toJson(*last),
                {.overwrite = arguments.overwrite, .protectedFiles = document.filesInUse()});
  return status;
}

int runWindow(int argc, char** argv) {
  const ViewArguments arguments = parseViewArguments({argv + 1, argv + argc});
  const std::shared_ptr<void> threadLimit = arguments.threads > 0 ? limitCpuThreads(arguments.threads) : nullptr;

  if (!arguments.figure.empty()) qputenv("QT_QPA_PLATFORM", "offscreen");
  int qtArgumentCount = 1;  // The rest are ours, though some might look like Qt's.
  const std::unique_ptr<QApplication> application = makeApplication(qtArgumentCount, argv);
  Workbench workbench({.memoryBytes = arguments.open.memoryBytes});
  if (!arguments.figure.empty()) {
    saveFigure(arguments, workbench);
    return 0;
  }
  MainWindow window(workbench);
  openFiles(arguments, window.opener());
  workbench.jobs.findDevices(arguments.device);
  window.show();
  if (!arguments.screenshot.empty()) {
    saveScreenshot(arguments, workbench, window);
    return 0;
  }
  if (!arguments.recipeOut.empty()) return runForRecipe(arguments, workbench, window);
  Autosave autosave(workbench);
  autosave.offerRecovery(window.opener());
  return QApplication::exec();
}

}  // namespace
}  // namespace diptych

int main(int argc, char** argv) {
  return diptych::runReportingErrors([&] { return diptych::runWindow(argc, argv); });
}
