#include "core/steps/intensity/intensity.h"
#include "core/steps/neighbourhood.h"

namespace diptych {
namespace {

using kernels::detail::Channel;

/// Refuses too many.
double cellsOfWindow(const kernels::Int3& reach, const std::string& parameter) {
  const double cells = (2. * reach[0] + 1) * (2. * reach[1] + 1) * (2. * reach[2] + 1);
  if (cells <= detail::mostNeighbours) return cells;
  refuse("it would look at more than " + toText(detail::mostNeighbours) + " cells around each one; lower " + parameter +
         ", or resample the data first.");
}

void buildMedian(StepContext& step) {
  detail::warnOfDirections(step);
  const Vec3 radius = step.arguments.perAxis("radius", step.input.dimensions(), 0);
  kernels::Int3 reach{};
  for (int axis = 0; axis < 3; ++axis) reach[axis] = step.input.grid.size[axis] > 1 ? radius[axis] : 0;
  const double cells = cellsOfWindow(reach, "the radius");
  constexpr double mostSorted = 27;
  step.chain.append(detail::channelFilterPass(
      step.input, reach, sizeof(int), cells * (cells <= mostSorted ? 1 : 8),
      [reach](Stream& stream, const Channel& channel) { filterMedian(stream, channel, reach); }));
}

void buildBilateral(StepContext& step) {
  detail::warnOfDirections(step);
  constexpr double cutSigmas = 3, farthest = detail::mostNeighbours;
  const double sigma = step.arguments.number("sigma"), range = step.arguments.number("range");
  const auto ball = detail::ballOf(step, cutSigmas * sigma, {farthest, farthest, farthest});
  const double sigmaCells = sigma / finestCellLength(step.input);
  step.chain.append(detail::channelFilterPass(
      step.input, ball.reach, sizeof(float), 3 * cellsOfWindow(ball.reach, "sigma"),
      [=](Stream& stream, const Channel& channel) { filterBilaterally(stream, channel, ball, sigmaCells, range); }));
}

void fitRange(Parameter& range, const Description& input) {
  valueSlider(0.002, 0.4)(range, input);
  const auto [low, high] = usualRange(input);
  range.initial = toText(tidy(0.1 * (high - low)));
}

}  // namespace

StepType medianStep() {
  return {.name = "median",
          .title = "Median",
          .family = "intensity",
          .help = "Removes noise and specks, and keeps edges: the middle value of a square or cube",
          .kinds = imageKinds(),
          .parameters = {{.name = "radius",
                          .type = ParameterType::integers,
                          .help = "How far it reaches from its middle, for all axes or for each",
                          .unit = "cells",
                          .initial = "1",
                          .slider = {0, 5},
                          .limits = {0, 20000},
                          .count = 1,
                          .countsCells = true}},
          .skippable = true,
          .telling = [](const Description& input) { return Values{{"radius", input.dimensions() == 3 ? "1" : "2"}}; },
          .build = [](StepContext& step) { detail::withoutClearColours(step, [&] { buildMedian(step); }); }};
}

StepType bilateralStep() {
  return {
      .name = "bilateral",
      .title = "Bilateral",
      .family = "intensity",
      .help = "Smooths noise among similar values, and so keeps edges",
      .kinds = imageKinds(),
      .parameters = {{.name = "sigma",
                      .help = "Of the Gaussian in distance, which is cut at three of them; by default about one cell",
                      .limits = {0, Parameter::unlimited},
                      .adapt = detail::cellsOfLength(1, 4)},
                     {.name = "range",
                      .help = "The sigma of the Gaussian in value; by default a tenth of the usual range",
                      .limits = {1e-30, Parameter::unlimited},
                      .logarithmic = true,
                      .adapt = fitRange}},
      .skippable = true,
      .build = [](StepContext& step) { detail::withoutClearColours(step, [&] { buildBilateral(step); }); }};
}

}  // namespace diptych
