#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace diptych::detail {

constexpr double millimetresPerInch = 25.4;

enum class FigureSides {
  after,
  before,
  both,      ///< A picture each.
  compared,  ///< In one picture: by the window's wipe, difference or checkerboard.
};

enum class FigureFormat { png, pdf, svg };

/// What stands around the pictures.
struct FigureParts {
  bool legend = false, scaleBar = false, northArrow = false, ticks = false;
  bool operator==(const FigureParts&) const = default;
};

/// The choices of the figure dialog and of `view --figure`. What is left empty suits the data and the window.
struct FigureOptions {
  static constexpr int leastMillimetres = 40, mostMillimetres = 1200, leastDpi = 50, mostDpi = 2400;

  std::optional<FigureSides> sides;
  std::vector<std::string> views;  ///< Of "axial", "coronal", "sagittal" and "3d".
  std::optional<FigureParts> parts;
  std::string title;
  bool dark = false;
  bool allData = false;  ///< Also where a view is zoomed in.
  double widthMillimetres = 170;
  std::optional<double> heightMillimetres;  ///< Without it, as high as the pictures need, up to `mostHeight`.
  int dpi = 300;

  /// That of a page of this width.
  double mostHeightMillimetres() const { return heightMillimetres.value_or(1.35 * widthMillimetres); }
  bool operator==(const FigureOptions&) const = default;
};

// These throw usage errors.
FigureSides parseFigureSides(const std::string& name);
/// Names with commas between, or "none".
FigureParts parseFigureParts(const std::string& names);
FigureFormat figureFormatOf(const std::filesystem::path& path);
void checkFigureSize(const FigureOptions& options);

}  // namespace diptych::detail
