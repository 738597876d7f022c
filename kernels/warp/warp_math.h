#pragma once

#include "kernels/intensity/point_op_math.h"
#include "kernels/warp/positions.h"
#include "kernels/warp/taps.h"

namespace diptych::kernels {

/// A task with its lists in the device's memory.
struct WarpProgram : WarpHeader {
  const Bend* bends = nullptr;
  const PointOp* ops = nullptr;
  int bendCount = 0, opCount = 0;
};

void warpOnGpu(Stream& stream, std::span<const WarpTask> tasks);

/// Stands for the channel count in kernels that write labels or displacements.
constexpr int notValues = 0;

/// Calls `function` with the dimensions and channels that a task's kernel is compiled for, as constants.
template <class Function>
void withShape(const WarpHeader& task, const Function& function) {
  const auto withChannels = [&](auto dimensions) {
    if (task.produces != WarpOutput::values) return function(dimensions, std::integral_constant<int, notValues>{});
    if (task.channels == 4) return function(dimensions, std::integral_constant<int, 4>{});
    if (task.channels == 3) return function(dimensions, std::integral_constant<int, 3>{});
    function(dimensions, std::integral_constant<int, 1>{});
  };
  if (task.dimensions == 3) return withChannels(std::integral_constant<int, 3>{});
  withChannels(std::integral_constant<int, 2>{});
}

/// Only a single band in 2D, such as an elevation model, is sampled quickly when it has nodata or a scale.
template <class R, int channels>
constexpr bool decodesQuickly = R::dimensions == 2 && channels == 1;

/// Linear interpolation of cell i of a run, from `tap(x, y, z)` with each 0 or 1.
template <class R, class Tap>
DIPTYCH_PORTABLE float interpolate(const Located<R>& at, int i, Tap tap) {
  const auto line = [&](int y, int z) { return mix(tap(0, y, z), tap(1, y, z), at.fraction[0][i]); };
  const auto plane = [&](int z) { return mix(line(0, z), line(1, z), at.fraction[1][i]); };
  if constexpr (R::dimensions == 2) {
    return plane(0);
  } else {
    return mix(plane(0), plane(1), at.fraction[2][i]);
  }
}

/// Samples the cells whose taps all lie in the source, without a branch, and leaves NaN in the others.
template <class T, bool linear, int channels, class R>
DIPTYCH_PORTABLE void sampleInterior(const R& run, const View& source, int firstChannel, const Located<R>& at,
                                     RunValues<R, channels>& values) {
  const T* __restrict__ stored = source.as<T>() + firstChannel;
  const Box box = source.box;
  const Codec codec = source.codec;
  const std::int64_t row = source.rowPitch, slice = source.slicePitch;
  const int next = source.channels;
  run.forEach([&](int i) {
    bool inside = true;
    Int3 local{};
    repeat<R::dimensions>([&](int axis) {
      local[axis] = at.cell[axis][i] - box.begin[axis];
      inside &= static_cast<unsigned>(local[axis]) < static_cast<unsigned>(box.size(axis) - (linear ? 1 : 0));
    });
    const T* corner = stored + (inside ? local[2] * slice + local[1] * row + std::int64_t{local[0]} * next : 0);
    repeat<channels>([&](int c) {
      const auto tap = [&](std::int64_t offset) {
        return decodesQuickly<R, channels> ? codec.decode(corner[offset + c]) : static_cast<float>(corner[offset + c]);
      };
      const auto tapAt = [&](std::int64_t x, int y, int z) { return tap(x * next + y * row + z * slice); };
      const float value = linear ? interpolate(at, i, tapAt) : tap(0);
      values[c][i] = inside ? value : notANumber;
    });
  });
}

/// Returns false, having done nothing, for a source or an interpolation that has no quick path.
template <int channels, class R>
DIPTYCH_PORTABLE bool sampleQuickly(const R& run, const WarpHeader& task, const Located<R>& at,
                                    RunValues<R, channels>& values) {
  const View& source = task.sampler.source;
  const bool linear = task.sampler.interpolation == Interpolation::linear;
  bool possible = task.sampler.interpolation != Interpolation::cubic;
  possible &= decodesQuickly<R, channels> || (!source.codec.isScaled && isMissing(source.codec.narrowNodata));
  repeat<R::dimensions>([&](int axis) { possible &= !linear || source.box.size(axis) > 1; });
  if (!possible) return false;

  const auto sample = [&](auto zero) {
    using T = decltype(zero);
    if (linear) {
      sampleInterior<T, true, channels>(run, source, task.firstChannel, at, values);
    } else {
      sampleInterior<T, false, channels>(run, source, task.firstChannel, at, values);
    }
    return true;
  };
  switch (source.codec.type) {
    case ValueType::float32: return sample(float{});
    case ValueType::uint8: return sample(std::uint8_t{});
    case ValueType::int16: return sample(std::int16_t{});
    case ValueType::uint16: return sample(std::uint16_t{});
    default: return false;
  }
}

DIPTYCH_PORTABLE bool findsOnlyFill(const Sampler& sampler, Int3 cell) {
  const int before = sampler.interpolation == Interpolation::cubic ? 1 : 0;
  const int after = before + (sampler.interpolation == Interpolation::nearest ? 0 : 1);
  bool beyond = false;
  repeat<3>([&](int axis) { beyond |= cell[axis] < -after || cell[axis] >= sampler.size[axis] + before; });
  return beyond && sampler.border == Border::constant;
}

template <class R>
DIPTYCH_PORTABLE bool isWanted(const R& run, const View& output, int i) {
  const int index = run.first[R::axis] + i;
  return R::axis == 0 || (index >= output.box.begin[R::axis] && index < output.box.end[R::axis]);
}

template <int channels, class R>
DIPTYCH_PORTABLE void storeRun(const R& run, const WarpHeader& task, const RunValues<R, channels>& values) {
  const View output = task.output;
  const std::int64_t first = output.offset(run.first[0], run.first[1], run.first[2]) + task.firstChannel;
  const std::int64_t step = R::axis == 0 ? output.channels : R::axis == 1 ? output.rowPitch : output.slicePitch;
  const auto store = [&](auto zero) {
    using T = decltype(zero);
    T* __restrict__ stored = output.as<T>() + first;
    RunOf<T, R, channels> encoded;
    repeat<channels>([&](int c) { run.forEach([&](int i) { encoded[c][i] = output.codec.encode<T>(values[c][i]); }); });
    run.forEach([&](int i) {
      if (isWanted(run, output, i)) repeat<channels>([&](int c) { stored[i * step + c] = encoded[c][i]; });
    });
  };
  output.codec.type == ValueType::float32 ? store(0.F) : withType(output.codec.type, store);
}

template <int channels, class R>
DIPTYCH_PORTABLE void applyPointOps(const R& run, const WarpProgram& task, RunValues<R, channels>& values) {
  const std::uint32_t layer = task.layer * task.output.channels + task.firstChannel;
  for (int k = 0; k < task.opCount; ++k) applyPointOp<R, channels>(run, task.ops[k], layer, values);
}

template <int channels, class R>
DIPTYCH_PORTABLE void writeValues(const R& run, const WarpProgram& task, const Positions<R>& positions) {
  const Sampler& sampler = task.sampler;
  const Located<R> at = locate(run, positions, sampler.interpolation == Interpolation::nearest ? toNearest : 0);
  RunValues<R, channels> values;
  if (!sampleQuickly<channels>(run, task, at, values)) {
    repeat<channels>([&](int c) { run.forEach([&](int i) { values[c][i] = notANumber; }); });
  }

  int unfinished = 0;
  repeat<channels>([&](int c) { run.forEach([&](int i) { unfinished |= isMissing(values[c][i]) ? 1 : 0; }); });
  if (unfinished) {
    run.forEach([&](int i) {
      const bool filled = findsOnlyFill(sampler, at.cellOf(i));
      repeat<channels>([&](int c) {
        if (!isMissing(values[c][i])) return;
        values[c][i] =
            filled ? sampler.fill : sampleAnywhere(sampler, at.cellOf(i), at.fractionOf(i), task.firstChannel + c);
      });
    });
  }

  applyPointOps<channels>(run, task, values);
  storeRun<channels>(run, task, values);
}

template <class R>
DIPTYCH_PORTABLE void writeLabels(const R& run, const WarpProgram& task, const Positions<R>& positions) {
  const bool votes = task.produces == WarpOutput::votedLabels;
  const Located<R> at = locate(run, positions, votes ? 0 : toNearest);
  const View& output = task.output;
  run.forEach([&](int i) {
    if (!isWanted(run, output, i)) return;
    const Int3 cell = run.cell(i);
    for (int c = 0; c < output.channels; ++c) {
      const double label = votes ? votedLabel(task.sampler, at.cellOf(i), at.fractionOf(i), c)
                                 : nearestLabel(task.sampler, at.cellOf(i), c);
      const std::int64_t offset = output.offset(cell[0], cell[1], cell[2]) + c;
      withType(output.codec.type, [&](auto zero) { output.as<decltype(zero)>()[offset] = label; });
    }
  });
}

template <class R>
DIPTYCH_PORTABLE void writeDisplacements(const R& run, const WarpProgram& task, const Positions<R>& positions) {
  const View& output = task.output;
  run.forEach([&](int i) {
    if (!isWanted(run, output, i)) return;
    const Int3 cell = run.cell(i);
    Double3 source{};
    repeat<R::dimensions>([&](int axis) { source[axis] = positions.anchor[axis] + positions.offset[axis][i]; });
    repeat<R::dimensions>([&](int axis) {
      const double moved = mapRow<3>(task.sourceToWorld, axis, source) - mapRow<3>(task.outputToWorld, axis, cell);
      output.as<float>()[output.offset(cell[0], cell[1], cell[2]) + axis] = static_cast<float>(moved);
    });
  });
}

template <int channels, bool bent, class R>
DIPTYCH_PORTABLE void warpRun(const R& run, const WarpProgram& task) {
  Positions<R> positions = startPositions(run, task.map);
  if constexpr (bent) {
    for (int k = 0; k < task.bendCount; ++k) applyBend(run, task.bends[k], positions);
  }
  if constexpr (channels != notValues) {
    writeValues<channels>(run, task, positions);
  } else if (task.produces == WarpOutput::displacements) {
    writeDisplacements(run, task, positions);
  } else {
    writeLabels(run, task, positions);
  }
}

}  // namespace diptych::kernels
