#include "app/view_arguments.h"

#include <algorithm>

#include "app/arguments/chains.h"
#include "app/arguments/settings.h"
#include "core/data/text.h"

namespace diptych {
namespace {

detail::FigureOptions figureOptionsFrom(const CommandLine& line) {
  detail::FigureOptions options{.title = line.text("--title"), .dark = line.has("--dark")};
  if (line.has("--sides")) options.sides = detail::parseFigureSides(line.choice("--sides"));
  if (line.has("--parts")) options.parts = detail::parseFigureParts(line.text("--parts"));
  if (line.has("--views")) options.views = split(lowercase(line.text("--views")), ",");
  if (std::ranges::count(options.views, "3d") > 0)
    throw usageError("a 3D view needs OpenGL, which --figure does without. Save that figure from the window.");
  if (line.has("--size")) {
    const std::vector<std::string> lengths = split(line.text("--size"), "x");
    if (lengths.empty() || lengths.size() > 2 || !toNumber(lengths.front()) || !toNumber(lengths.back()))
      throw usageError("--size takes millimetres, such as 85 or 170x120, not '" + line.text("--size") + "'.");
    options.widthMillimetres = *toNumber(lengths.front());
    if (lengths.size() == 2) options.heightMillimetres = toNumber(lengths.back());
  }
  options.dpi =
      line.whole("--dpi", detail::FigureOptions::leastDpi, detail::FigureOptions::mostDpi).value_or(options.dpi);
  detail::checkFigureSize(options);
  return options;
}

void readFigure(const CommandLine& line, ViewArguments& view) {
  if (!line.has("--figure")) {
    for (const std::string option : {"--sides", "--views", "--parts", "--title", "--size", "--dpi", "--dark"}) {
      if (line.has(option)) throw usageError(option + " is for a figure. Pass --figure FILE too.");
    }
    return;
  }
  for (const std::string option : {"--screenshot", "--recipe-out"}) {
    if (line.has(option)) throw usageError(option + " needs the window, which --figure does not open.");
  }
  if (view.files.size() != 1) throw usageError("a figure is of one input or workspace.");
  view.figure = line.text("--figure");
  detail::figureFormatOf(view.figure);
  view.figureOptions = figureOptionsFrom(line);
}

}  // namespace

ViewArguments parseViewArguments(const std::vector<std::string>& words) {
  CommandLine line(words);
  line.requireOptionsOf("view");
  ViewArguments view;
  if (line.has("") && line.plainWords().front() == "view") {
    line.takeFirst("the command");
    view.files = {line.takeFirst("the input")};
  } else {
    view.files = line.takeUntilSeparator();
  }
  view.labels = line.text("--labels");
  view.open = openOptionsFrom(line);
  view.layers = layersFrom(line);
  view.recipe = recipeFrom(line);
  view.hasSteps = hasSteps(line);
  view.device = line.text("--device", view.device);
  view.threads = threadsFrom(line);
  view.compare = line.choice("--compare");
  view.screenshot = line.text("--screenshot");
  view.recipeOut = line.text("--recipe-out");
  view.overwrite = line.has("--overwrite");
  readFigure(line, view);
  return view;
}

}  // namespace diptych
