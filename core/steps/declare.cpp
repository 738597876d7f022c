#include "core/steps/declare.h"

#include <algorithm>

namespace diptych {

std::vector<Kind> imageKinds() { return {Kind::picture, Kind::volume, Kind::elevation}; }
std::vector<Kind> movableKinds() { return {Kind::picture, Kind::volume, Kind::elevation, Kind::labels}; }

Parameter choiceOf(std::string name, std::string help, std::vector<std::string> choices, bool advanced) {
  return {.name = std::move(name),
          .type = ParameterType::choice,
          .help = std::move(help),
          .initial = choices.front(),
          .choices = std::move(choices),
          .advanced = advanced};
}

Parameter flagOf(std::string name, std::string help, bool initial) {
  return {.name = std::move(name),
          .type = ParameterType::boolean,
          .help = std::move(help),
          .initial = initial ? "true" : "false"};
}

Parameter withParameter(std::string help, ParameterType type) {
  return {.name = "with", .type = type, .help = std::move(help)};
}

const std::string& withOf(const StepContext& step) {
  if (!step.arguments.has("with")) refuse("it needs with=, the name of a layer.");
  return step.arguments.text("with");
}

decltype(StepType::telling) always(Values values) {
  return [values = std::move(values)](const Description&) { return values; };
}

Vec3 cellLengths(const Grid& grid) { return Grid{.indexToWorld = grid.metricAt(grid.centreIndex())}.spacing(); }

double finestCellLength(const Description& input) {
  const Vec3 cell = cellLengths(input.grid);
  double finest = cell.x;
  for (int axis = 1; axis < 3; ++axis) finest = input.grid.size[axis] > 1 ? std::min(finest, cell[axis]) : finest;
  return finest;
}

double extentOf(const Description& input) {
  const Vec3 cell = cellLengths(input.grid);
  double longest = 0;
  for (int axis = 0; axis < input.dimensions(); ++axis) longest = std::max(longest, cell[axis] * input.grid.size[axis]);
  return longest;
}

double tidy(double number) { return toNumber(toText(number, 2)).value_or(number); }

Adapt lengthSlider(double lowShare, double highShare) {
  return [=](Parameter& parameter, const Description& input) {
    parameter.measureOn(input.grid);
    parameter.slider = {tidy(lowShare * extentOf(input)), tidy(highShare * extentOf(input))};
  };
}

void fieldPerAxis(Parameter& parameter, const Description& input) { parameter.count = input.dimensions(); }

Interval usualRange(const Description& input) {
  if (input.display.range) return *input.display.range;
  const ValueType type = input.encoding.type;
  if (bytesOf(type) == 1 || (input.kind == Kind::picture && bytesOf(type) == 2)) return rangeOf(type);
  return input.kind == Kind::picture || input.grid.space == Space::scanner ? Interval{0, 1} : Interval{0, 1000};
}

Parameter detail::thickParameter(std::string help) {
  return choiceOf("thick",
                  "With plane, " + std::move(help) + " where slices are over three times as thick as cells are wide",
                  {"volume", "plane"}, true);
}

std::optional<int> detail::thickAxisOf(const StepContext& step) {
  if (!step.arguments.is("thick", "plane") || step.input.dimensions() == 2) return std::nullopt;
  const Vec3 cell = cellLengths(step.input.grid);
  const int longest = cell.z >= std::max(cell.x, cell.y) ? zAxis : cell.y >= cell.x ? yAxis : xAxis;
  return cell[longest] > 3 * std::min({cell.x, cell.y, cell.z}) ? std::optional(longest) : std::nullopt;
}

}  // namespace diptych
