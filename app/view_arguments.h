#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/open.h"
#include "core/recipe/recipe.h"
#include "core/view/figure_options.h"

namespace diptych {

/// What the window is asked to show.
struct ViewArguments {
  std::vector<std::string> files;  ///< Data, samples or workspaces; perhaps none.
  std::string labels;              ///< For the first file.
  OpenOptions open;                ///< Its `memoryBytes` is the engine's budget too.
  Recipe recipe;                   ///< For the first file.
  bool hasSteps = false;           ///< Steps, a recipe or a preset were given; else the window picks the steps.
  std::string device = "auto";     ///< For `findDevice`.
  int threads = 0;                 ///< 0 for all.
  std::string compare;             ///< "result", "wipe", "side", "difference", or empty.
  std::filesystem::path screenshot;
  bool overwrite = false;  ///< The screenshot or the figure may replace a file.
  LayerFiles layers;       ///< For the first file.
  std::filesystem::path recipeOut;
  std::filesystem::path figure;
  detail::FigureOptions figureOptions;
};

/// Reads the words after the program's name: `FILE...`, or `view INPUT [STEP...]`, either with options.
/// Throws a usage error.
ViewArguments parseViewArguments(const std::vector<std::string>& words);

}  // namespace diptych
