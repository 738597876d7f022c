#pragma once

#include "kernels/warp/warp_math.h"

// The general warp, for each shape of `withShape`. Each takes long to compile, and so has a source of its own.
namespace diptych::kernels::detail {

using BrickWarper = void (*)(const WarpProgram& task, const Box& brick);

template <int dimensions, int channels>
BrickWarper brickWarper();

template <int dimensions, int channels>
void launchShape(Stream& stream, std::span<const WarpTask* const> tasks);

}  // namespace diptych::kernels::detail
