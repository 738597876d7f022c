#include "core/view/figure_options.h"

#include <array>

#include "core/data/names.h"

namespace diptych::detail {

FigureSides parseFigureSides(const std::string& name) {
  return parseName<FigureSides>(name, {"after", "before", "both", "compared"}, "choice of sides");
}

FigureParts parseFigureParts(const std::string& names) {
  constexpr std::array switches{&FigureParts::legend, &FigureParts::scaleBar, &FigureParts::northArrow,
                                &FigureParts::ticks};
  FigureParts parts;
  if (names == "none") return parts;
  for (const std::string& name : split(names, ","))
    parts.*switches[parseName<std::size_t>(name, {"legend", "scale", "north", "ticks"}, "part of a figure")] = true;
  return parts;
}

FigureFormat figureFormatOf(const std::filesystem::path& path) {
  return parseName<FigureFormat>(lowercase(path.extension().string()), {".png", ".pdf", ".svg"}, "type of figure");
}

void checkFigureSize(const FigureOptions& options) {
  constexpr double mostPixels = 2e8;
  for (const double length : {options.widthMillimetres, options.heightMillimetres.value_or(options.widthMillimetres)}) {
    if (length >= FigureOptions::leastMillimetres && length <= FigureOptions::mostMillimetres) continue;
    throw usageError("the sides of a figure are from " + std::to_string(FigureOptions::leastMillimetres) + " to " +
                     std::to_string(FigureOptions::mostMillimetres) + " mm long.");
  }
  const double perMillimetre = options.dpi / millimetresPerInch;
  const double width = options.widthMillimetres * perMillimetre,
               height = options.mostHeightMillimetres() * perMillimetre;
  constexpr double longestSide = 32000;  // Qt paints no further.
  if (width * height > mostPixels || std::max(width, height) > longestSide)
    throw usageError("the figure would have too many pixels; make it smaller, or give it fewer dpi.");
}

}  // namespace diptych::detail
