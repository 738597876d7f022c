#include "core/steps/neighbourhood.h"

#include <algorithm>

#include "core/engine/passes/combining_pass.h"
#include "kernels/intensity/clear.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych::detail {
namespace {

/// Of a squared radius. Files give spacings as floats, and a cell at just the radius is meant to be within it.
constexpr double radiusTolerance = 1e-6;

void replaceClear(StepContext& step, const PassPtr& original, bool restores) {
  step.combine(combiningPass({step.chain.image(), original}, step.chain.description(),
                             [restores](Stream& stream, std::span<const kernels::View> views, const kernels::View& to) {
                               kernels::forEachCell(stream, to.box,
                                                    kernels::detail::ReplaceClear{views[0], views[1], to, restores});
                             }));
}

}  // namespace

Adapt cellsOfLength(double cells, double sliderCells) {
  return [=](Parameter& parameter, const Description& input) {
    const double cell = finestCellLength(input), length = cells * cell;
    parameter.measureOn(input.grid);
    parameter.initial = toText(length, 3);
    if (toNumber(parameter.initial) < length * (1 - radiusTolerance / 4)) parameter.initial = toText(1.01 * length, 3);
    parameter.slider = {0, tidy(sliderCells * cell)};
  };
}

Vec3 trustedCellLengths(StepContext& step) {
  constexpr double noticeableCosine = 1e-3, noticeableShare = 0.02;
  const Grid& grid = step.input.grid;
  const Affine metric = grid.metricAt(grid.centreIndex());
  bool isSheared = false;
  for (int axis = 0; axis < 3; ++axis) {
    const int next = (axis + 1) % 3;
    isSheared |= grid.size[axis] > 1 && grid.size[next] > 1 &&
                 std::abs(dot(normalised(metric.axes[axis]), normalised(metric.axes[next]))) > noticeableCosine;
  }
  if (isSheared) {
    step.outcome.warnings.add({.cause = "the grid is sheared, and lengths are measured as if it were not.",
                               .remedy = {"Put resample axes=orthogonal before it."}});
  }
  const Vec3 lengths = cellLengths(grid);
  double error = 0;
  for (const double row : {0., grid.size[1] - 1.})
    error = std::max(error, std::abs(length(grid.metricAt({grid.centreIndex().x, row, 0}).axes[0]) / lengths.x - 1));
  if (error > noticeableShare) {
    step.outcome.warnings.add(
        {.cause = "cells are taken to be as wide as at the middle latitude, which is off by up to " +
                  toText(100 * error, 2) + "%.",
         .remedy = {"Project the map first."}});
  }
  return lengths;
}

kernels::detail::Ball ballOf(StepContext& step, double radius, Vec3 mostCells) {
  constexpr double widest = 1e30;
  const Vec3 lengths = trustedCellLengths(step);
  const double finest = finestCellLength(step.input);
  kernels::detail::Ball ball{
      .limit = static_cast<float>(std::min(std::pow(radius / finest, 2) * (1 + radiusTolerance), widest))};
  for (int axis = 0; axis < 3; ++axis) {
    if (step.input.grid.size[axis] == 1) continue;
    ball.weights[axis] = static_cast<float>(std::pow(lengths[axis] / finest, 2));
    int& reach = ball.reach[axis];
    reach = static_cast<int>(std::min(std::sqrt(1. * ball.limit / ball.weights[axis]) + 1, mostCells[axis]));
    while (reach > 0 && ball.cost(axis, reach) > ball.limit) --reach;
  }
  return ball;
}

Pass channelFilterPass(const Description& input, const kernels::Int3& reach, double scratchBytesPerCell,
                       double effortPerCell, ChannelFilter filter) {
  const int colours = input.colourChannels();
  return {.description = input,
          .needs = around(reach[0], reach[1], reach[2]),
          .run = eachImage([colours, size = boxOf(input.whole()).end, filter = std::move(filter)](
                               Stream& stream, const kernels::View& from, const kernels::View& to) {
            for (int channel = 0; channel < to.channels; ++channel) {
              const kernels::detail::Channel cells{from, to, channel, size};
              channel < colours ? filter(stream, cells) : copyChannel(stream, cells);
            }
          }),
          .scratchBytesPerInputCell = scratchBytesPerCell * colours,
          .effortPerCell = effortPerCell * colours};
}

void hideClearColours(StepContext& step) {
  if (step.input.hasAlpha) replaceClear(step, step.chain.image(), false);
}

void withoutClearColours(StepContext& step, const std::function<void()>& add) {
  if (!step.input.hasAlpha) return add();
  const PassPtr original = step.chain.image();
  hideClearColours(step);
  add();
  replaceClear(step, original, true);
}

std::array<float, 2> saturationOf(const Description& input) {
  if (input.kind != Kind::picture || !isInteger(input.encoding.type)) return {-kernels::infinity, kernels::infinity};
  const auto [low, high] = rangeOf(input.encoding.type);
  return {static_cast<float>(low), static_cast<float>(high)};
}

void warnOfDirections(StepContext& step) {
  if (step.input.display.cyclic) step.warn("it takes directions as plain numbers, though they wrap at north.");
}

}  // namespace diptych::detail
