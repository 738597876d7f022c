#include "core/workspace/box_position.h"

#include <algorithm>
#include <cmath>

#include "core/data/text.h"

namespace diptych::detail {
namespace {

/// The names of the parameters.
struct Box {
  std::string start, size, position;
};

std::optional<Box> boxAmong(const std::vector<Parameter>& parameters) {
  const auto start = std::ranges::find(parameters, Role::boxStart, &Parameter::role);
  const auto size = std::ranges::find(parameters, Role::boxSize, &Parameter::role);
  const auto position = std::ranges::find_if(parameters, [](const Parameter& parameter) {
    return parameter.isVector() && parameter.limits == Interval{0, 1};
  });
  if (start == parameters.end() || size == parameters.end() || position == parameters.end()) return std::nullopt;
  return Box{start->name, size->name, position->name};
}

std::optional<double> numberOn(const std::string& value, std::size_t axis) {
  const std::vector<std::string> parts = split(value, ",");
  return parts.empty() ? std::nullopt : toNumber(parts[std::min(axis, parts.size() - 1)]);
}

/// With no more digits than lead back to the same cell.
std::string shareText(double start, double room) {
  const double share = room == 0 ? 0.5 : std::clamp(start / room, 0.0, 1.0);
  double scale = 100;
  while (std::round(std::round(share * scale) / scale * room) != std::round(share * room)) scale *= 10;
  return toText(std::round(share * scale) / scale + 0.0);
}

}  // namespace

void setValue(Step& step, const std::vector<Parameter>& parameters, const std::string& name, const std::string& value) {
  if (const std::optional<Box> box = boxAmong(parameters)) {
    if (name == box->position) step.values.erase(box->start);
    if (name == box->start && !value.empty()) step.values.erase(box->position);
  }
  step.values[name] = value;
  if (value.empty()) step.values.erase(name);
}

std::map<std::string, std::string> valuesInForce(const Step& step, const std::vector<Parameter>& parameters,
                                                 const Description& input) {
  std::map<std::string, std::string> values = step.values;
  const std::optional<Box> box = boxAmong(parameters);
  if (!box || !values.contains(box->start) || !values.contains(box->size)) return values;
  std::vector<std::string> shares;
  for (int axis = 0; axis < input.dimensions(); ++axis) {
    const std::optional<double> start = numberOn(values[box->start], axis), size = numberOn(values[box->size], axis);
    if (!start || !size || !(std::abs(*start) + std::abs(*size) < 1e9)) return values;
    shares.push_back(shareText(std::round(*start), input.grid.size[axis] - std::round(*size)));
  }
  values.try_emplace(box->position, join(shares, ","));
  return values;
}

}  // namespace diptych::detail
