#pragma once

#include "core/steps/declare.h"
#include "kernels/filter/local.h"

// What the steps that measure lengths around each cell have in common.
namespace diptych::detail {

/// More cells than this around each one would take hours on real data.
constexpr double mostNeighbours = 41000;

/// Gives a length its unit, a default of at least `cells` of the finest, and a slider up to `sliderCells`.
Adapt cellsOfLength(double cells, double sliderCells);

/// The step's `cellLengths`, with a warning if they do not describe the whole grid.
Vec3 trustedCellLengths(StepContext& step);

/// With lengths in the finest cell's, so that those of cubic cells are whole. It reaches no further than `mostCells`
/// along each axis, and not along one of a single cell.
kernels::detail::Ball ballOf(StepContext& step, double radius, Vec3 mostCells);

using ChannelFilter = std::function<void(Stream&, const kernels::detail::Channel&)>;

/// Filters each channel but alpha, which is copied. The costs are for one channel.
Pass channelFilterPass(const Description& input, const kernels::Int3& reach, double scratchBytesPerCell,
                       double effortPerCell, ChannelFilter filter);

/// The colours of transparent cells mean nothing. This makes them nodata, for the rest of a step to leave out.
void hideClearColours(StepContext& step);
/// The same for the passes that `add` adds, after which those cells get their colours back.
void withoutClearColours(StepContext& step, const std::function<void()>& add);

/// What a step that changes values holds them to: the range of a picture's integers, or nothing.
std::array<float, 2> saturationOf(const Description& input);

/// For a step that takes values as lying on a line.
void warnOfDirections(StepContext& step);

/// As the step `blur`.
void addGaussianBlur(StepContext& step, Vec3 sigma, bool inCells);

}  // namespace diptych::detail
