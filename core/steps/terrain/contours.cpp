#include "core/data/height_unit.h"
#include "core/steps/terrain/carried_contours.h"
#include "core/steps/terrain/terrain.h"

namespace diptych {
namespace {

/// By default the largest of 1, 2 and 5 times a power of ten that a slope of 45 degrees rises within a cell.
void fitInterval(Parameter& interval, const Description& input) {
  const double rise =
      input.holdsHeights() ? 1.001 * finestCellLength(input) / std::abs(detail::metresPerHeight(input)) : 10;
  const double decade = std::pow(10, std::floor(std::log10(rise)));
  const double round = decade * (rise >= 5 * decade ? 5 : rise >= 2 * decade ? 2 : 1);
  interval.unit = input.unit;
  interval.initial = toText(round, 3);
  interval.slider = {tidy(round / 10), tidy(round * 20)};
}

void fitBase(Parameter& base, const Description& input) {
  Parameter interval;
  fitInterval(interval, input);
  base.unit = input.unit;
  base.slider = {0, interval.slider.high};
}

std::string needsOnePlane(const Description& input) {
  if (input.frames > 1 || input.wavelengths > 1) return "it takes one frame; `select` chooses one.";
  if (input.display.cyclic) return "directions have no contours, since they jump at north.";
  return needsOneBand(input);
}

void build(StepContext& step) {
  const Arguments& given = step.arguments;
  const detail::ContourLevels levels{given.number("interval"), given.number("base"),
                                     static_cast<int>(given.number("major"))};
  detail::setContours(step.chain, detail::contoursOf(step.chain, levels));
}

}  // namespace

StepType contoursStep() {
  return {.name = "contours",
          .title = "Contours",
          .family = "terrain",
          .help = "Lines of equal height, drawn over the result of the later steps and written to a vector format",
          .kinds = {Kind::elevation},
          .parameters = {{.name = "interval",
                          .help = "From one line to the next, in the heights' unit; by default about a cell's length",
                          .initial = "10",
                          .limits = {1e-9, 1e9},
                          .logarithmic = true,
                          .adapt = fitInterval},
                         {.name = "base",
                          .help = "The height that the lines count from",
                          .initial = "0",
                          .limits = {-1e9, 1e9},
                          .adapt = fitBase},
                         {.name = "major",
                          .type = ParameterType::integer,
                          .help = "Every so many lines are heavier and show their height; 0 for none",
                          .initial = "5",
                          .slider = {0, 10},
                          .limits = {0, 1000}}},
          .objection = needsOnePlane,
          .build = build};
}

}  // namespace diptych
