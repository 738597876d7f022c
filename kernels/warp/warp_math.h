#pragma once

#include "kernels/intensity/point_op_math.h"
#include "kernels/warp/positions.h"
#include "kernels/warp/taps.h"

namespace diptych::kernels {

/// A task with its lists in the device's memory.
struct WarpProgram : WarpHeader {
  const Bend* bends = nullptr;
  const PointOp* ops = nullptr;
  const IndexMap* toWorld = nullptr;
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

/// A cell and the next along x as they are stored. Three channels are copied as four, which is one load.
template <class T, int channels>
struct StoredPair {
  static constexpr int lead = channels == 3 ? 1 : 0;
  using Cell = std::array<T, channels + lead>;
  std::array<Cell, 2> cells;

  DIPTYCH_PORTABLE void load(const T* first, int next) {
    cells[0] = *reinterpret_cast<const Cell*>(first);
    cells[1] = *reinterpret_cast<const Cell*>(first + (next - lead));
  }
  DIPTYCH_PORTABLE T at(int x, int channel) const { return cells[x][channel + x * lead]; }
};

/// Samples the cells whose taps all lie in the source, without a branch, and leaves NaN in the others. The loads have a
/// loop of their own, so that the arithmetic before and after them vectorises.
template <class T, bool linear, int channels, class R>
DIPTYCH_PORTABLE void sampleInterior(const R& run, const View& source, int firstChannel, const Located<R>& at,
                                     RunValues<R, channels>& values) {
  const T* __restrict__ stored = source.as<T>() + firstChannel;
  const Box box = source.box;
  const Codec codec = source.codec;
  const int next = source.channels;
  const std::array<std::int64_t, 3> pitch{next, source.rowPitch, source.slicePitch};
  typename R::template Each<int> inside;
  RunOf<int, R, R::dimensions> local;
  run.forEach([&](int i) {
    inside[i] = 1;
    repeat<R::dimensions>([&](int axis) {
      inside[i] &= 1U * (at.cell[axis][i] - box.begin[axis]) < 1U * (box.size(axis) - (linear ? 1 : 0));
    });
    repeat<R::dimensions>([&](int axis) { local[axis][i] = (at.cell[axis][i] - box.begin[axis]) & -inside[i]; });
  });

  constexpr int rows = R::dimensions == 3 ? 4 : 2;
  std::conditional_t<linear, RunOf<StoredPair<T, channels>, R, rows>, RunOf<T, R, channels>> taps;
  run.forEach([&](int i) {
    const T* corner = stored;
    repeat<R::dimensions>([&](int axis) { corner += local[axis][i] * pitch[axis]; });
    if constexpr (linear) {
      repeat<rows>([&](int row) { taps[row][i].load(corner + row % 2 * pitch[1] + row / 2 * pitch[2], next); });
    } else {
      repeat<channels>([&](int c) { taps[c][i] = corner[c]; });
    }
  });

  const auto combineAll = [&](auto decoded) {
    run.forEach([&](int i) {
      repeat<channels>([&](int c) {
        float value = 0;
        if constexpr (linear) {
          value = interpolate(at, i, [&](int x, int y, int z) { return decoded(taps[y + 2 * z][i].at(x, c)); });
        } else {
          value = decoded(taps[c][i]);
        }
        values[c][i] = value + (inside[i] ? -0.F : notANumber);
      });
    });
  };
  if constexpr (decodesQuickly<R, channels>) {
    if (codec.isScaled) return combineAll([&](T tap) { return codec.decode(tap); });
    combineAll([&](T tap) { return codec.unscaled(tap); });
  } else {
    combineAll([](T tap) { return static_cast<float>(tap); });
  }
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

template <int channels, class R>
DIPTYCH_PORTABLE bool isComplete(const R& run, const RunValues<R, channels>& values) {
  int missing = 0;
  repeat<channels>([&](int c) { run.forEach([&](int i) { missing |= isMissing(values[c][i]) ? 1 : 0; }); });
  return missing == 0;
}

/// Finishes the cells that the quick path left as NaN.
template <int channels, class R>
DIPTYCH_PORTABLE void sampleRest(const R& run, const WarpHeader& task, const Located<R>& at,
                                 RunValues<R, channels>& values) {
  const Sampler& sampler = task.sampler;
  const int before = sampler.interpolation == Interpolation::cubic ? 1 : 0;
  const int after = before + (sampler.interpolation == Interpolation::nearest ? 0 : 1);
  const int hasFill = sampler.border == Border::constant ? 1 : 0;
  const Int3 size = sampler.size;
  const float fill = sampler.fill;
  typename R::template Each<int> findsOnlyFill;
  int open = 0;
  run.forEach([&](int i) {
    int beyond = 0;
    repeat<R::dimensions>(
        [&](int axis) { beyond |= 1U * (at.cell[axis][i] + after) >= 1U * (size[axis] + before + after); });
    findsOnlyFill[i] = beyond & hasFill;
    repeat<channels>([&](int c) {
      open |= (isMissing(values[c][i]) ? 1 : 0) & ~findsOnlyFill[i];
      values[c][i] = findsOnlyFill[i] ? fill : values[c][i];
    });
  });
  if (!open) return;
  run.forEach([&](int i) {
    repeat<channels>([&](int c) {
      if (findsOnlyFill[i] || !isMissing(values[c][i])) return;
      values[c][i] = sampleAnywhere(sampler, at.cellOf(i), at.fractionOf(i), task.firstChannel + c);
    });
  });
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
DIPTYCH_PORTABLE void applyPointOps(const R& run, const WarpProgram& task, const PointOp* ops,
                                    RunValues<R, channels>& values) {
  const std::uint32_t layer = task.layer * task.output.channels + task.firstChannel;
  for (int k = 0; k < task.opCount; ++k) applyPointOp<R, channels>(run, ops[k], layer, values);
}

template <int channels, class R>
DIPTYCH_PORTABLE void writeValues(const R& run, const WarpProgram& task, const Positions<R>& positions) {
  const Sampler& sampler = task.sampler;
  const Located<R> at = locate(run, positions, sampler.interpolation == Interpolation::nearest ? toNearest : 0);
  RunValues<R, channels> values;
  if (!sampleQuickly<channels>(run, task, at, values)) {
    repeat<channels>([&](int c) { run.forEach([&](int i) { values[c][i] = notANumber; }); });
  }
  if (!isComplete<channels>(run, values)) sampleRest<channels>(run, task, at, values);
  applyPointOps<channels>(run, task, task.ops, values);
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
      const double moved = mapRow<3>(task.toWorld[0], axis, source) - mapRow<3>(task.toWorld[1], axis, cell);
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
