#pragma once

#include "kernels/runtime/philox.h"
#include "kernels/runtime/run.h"
#include "kernels/warp/warp.h"

// Where the cells of a run come from.
namespace diptych::kernels {

/// Positions are floats measured from a double-precision anchor, one per cube of this many output cells. Floats alone
/// are too coarse in large grids, and an anchor per page would make results depend on the pages. A run never
/// crosses from one anchor's cube into another.
constexpr int anchorSpacing = 32;

template <class R>
struct Positions {
  std::array<double, R::dimensions> anchor;
  std::array<typename R::template Each<float>, R::dimensions> offset;
};

/// Whole cells and the fractions beyond them.
template <class R>
struct Located {
  std::array<typename R::template Each<int>, R::dimensions> cell;
  std::array<typename R::template Each<float>, R::dimensions> fraction;

  DIPTYCH_PORTABLE Int3 cellOf(int i) const {
    return {cell[0][i], cell[1][i], R::dimensions == 3 ? cell[R::dimensions - 1][i] : 0};
  }
  DIPTYCH_PORTABLE Float3 fractionOf(int i) const {
    return {fraction[0][i], fraction[1][i], R::dimensions == 3 ? fraction[R::dimensions - 1][i] : 0};
  }
};

template <int dimensions, class Point>
DIPTYCH_PORTABLE double mapRow(const IndexMap& map, int row, const Point& point) {
  double sum = map.shift[row];
  repeat<dimensions>([&](int axis) { sum = fma(map.linear[row][axis], static_cast<double>(point[axis]), sum); });
  return sum;
}

/// Moves positions on to another run of the same anchor.
template <class R>
DIPTYCH_PORTABLE void placeRun(const R& run, const IndexMap& map, Positions<R>& positions) {
  const auto fromAnchor = [&](int axis) { return static_cast<float>(run.first[axis] & (anchorSpacing - 1)); };
  repeat<R::dimensions>([&](int row) {
    float across = 0;
    repeat<R::dimensions>([&](int axis) {
      if (axis != R::axis) across = fmaf(map.narrow[row][axis], fromAnchor(axis), across);
    });
    const float step = map.narrow[row][R::axis], start = fromAnchor(R::axis);
    run.forEach([&](int i) { positions.offset[row][i] = fmaf(step, start + i, across); });
  });
}

template <class R>
DIPTYCH_PORTABLE Positions<R> startPositions(const R& run, const IndexMap& map) {
  const Int3 anchor{run.first[0] & -anchorSpacing, run.first[1] & -anchorSpacing, run.first[2] & -anchorSpacing};
  Positions<R> positions;
  repeat<R::dimensions>([&](int row) { positions.anchor[row] = mapRow<R::dimensions>(map, row, anchor); });
  placeRun(run, map, positions);
  return positions;
}

template <class R>
DIPTYCH_PORTABLE Positions<R> mapped(const R& run, const Positions<R>& from, const IndexMap& map) {
  Positions<R> to;
  repeat<R::dimensions>([&](int row) {
    to.anchor[row] = mapRow<R::dimensions>(map, row, from.anchor);
    const Float3 weights = map.narrow[row];
    run.forEach([&](int i) {
      float sum = 0;
      repeat<R::dimensions>([&](int axis) { sum = fmaf(weights[axis], from.offset[axis][i], sum); });
      to.offset[row][i] = sum;
    });
  });
  return to;
}

/// Added before the floor to find the nearest cell. The excess makes halves round up despite rounding errors.
constexpr float toNearest = 0.5F + 0x1p-16F;

template <class R>
DIPTYCH_PORTABLE Located<R> locate(const R& run, const Positions<R>& positions, float bias) {
  Located<R> located;
  repeat<R::dimensions>([&](int axis) {
    const double anchor = clamped(positions.anchor[axis], -0x1p29, 0x1p29), whole = floor(anchor);
    const auto base = static_cast<int>(whole);
    const float rest = static_cast<float>(anchor - whole) + bias;
    run.forEach([&](int i) {
      const float position = rest + positions.offset[axis][i];
      float floored = 0;
      located.cell[axis][i] = base + floorOf(position, floored);
      located.fraction[axis][i] = position - floored;
    });
  });
  return located;
}

struct alignas(16) FieldVector {
  std::array<float, 4> components;
};

/// Interpolates a field from the three nodes on each axis around the nearest one.
template <int dimensions>
DIPTYCH_PORTABLE FieldVector fieldAt(const Bend& bend, Int3 nearest, Float3 fraction) {
  const View& field = bend.field;
  const bool smooth = bend.kind == Bend::Kind::smoothField;
  const std::array<std::int64_t, 3> pitch{4, field.rowPitch, field.slicePitch};
  std::array<Float3, 3> weights{};
  std::array<std::array<std::int64_t, 3>, 3> offsets{};
  bool inside = true;
  repeat<dimensions>([&](int axis) {
    const float t = fraction[axis] - 0.5F;
    weights[axis] = smooth ? Float3{0.5F * (0.5F - t) * (0.5F - t), 0.75F - t * t, 0.5F * (0.5F + t) * (0.5F + t)}
                           : Float3{larger(-t, 0.F), 1 - fabsf(t), larger(t, 0.F)};
    repeat<3>([&](int k) {
      offsets[axis][k] = (field.box.hold(axis, nearest[axis] + k - 1) - field.box.begin[axis]) * pitch[axis];
    });
    inside = inside && nearest[axis] >= 0 && nearest[axis] < bend.fieldSize[axis];
  });

  FieldVector sum{};
  if (!smooth && !inside) return sum;
  repeat<dimensions == 3 ? 3 : 1>([&](int z) {
    repeat<3>([&](int y) {
      const float* row = field.as<float>() + offsets[2][z] + offsets[1][y];
      const float rowWeight = dimensions == 3 ? weights[2][z] * weights[1][y] : weights[1][y];
      repeat<3>([&](int x) {
        const FieldVector node = *reinterpret_cast<const FieldVector*>(row + offsets[0][x]);
        const float weight = rowWeight * weights[0][x];
        repeat<4>([&](int k) { sum.components[k] = fmaf(weight, node.components[k], sum.components[k]); });
      });
    });
  });
  return sum;
}

template <class R>
DIPTYCH_PORTABLE void bendByField(const R& run, const Bend& bend, const Positions<R>& local, Positions<R>& positions) {
  const Located<R> nodes = locate(run, local, 0.5F);
  run.forEach([&](int i) {
    const FieldVector vector = fieldAt<R::dimensions>(bend, nodes.cellOf(i), nodes.fractionOf(i));
    repeat<R::dimensions>([&](int k) {
      const float component = vector.components[k];
      const float held = isMissing(component) ? 0 : clamped(component, -bend.fieldLimit, bend.fieldLimit);
      repeat<R::dimensions>([&](int axis) {
        positions.offset[axis][i] = fmaf(bend.fieldToCells[axis][k], held, positions.offset[axis][i]);
      });
    });
  });
}

template <class R>
DIPTYCH_PORTABLE void bendByWater(const R& run, const Bend& bend, const Positions<R>& turns, Positions<R>& positions) {
  repeat<2>([&](int axis) {
    const auto phase = static_cast<float>(turns.anchor[axis] - floor(turns.anchor[axis]));
    const float amplitude = bend.amplitude[axis];
    run.forEach([&](int i) { positions.offset[axis][i] += amplitude * sineOfTurns(phase + turns.offset[axis][i]); });
  });
}

template <class R>
DIPTYCH_PORTABLE void bendBySphere(const R& run, const Bend& bend, const Positions<R>& local, Positions<R>& positions) {
  Float3 anchor{};
  repeat<R::dimensions>([&](int axis) { anchor[axis] = static_cast<float>(local.anchor[axis]); });
  const float amount = bend.amplitude[0], amountPerCell = bend.amplitude[1];
  run.forEach([&](int i) {
    Float3 fromCentre{};
    float squared = 0;
    repeat<R::dimensions>([&](int axis) {
      fromCentre[axis] = anchor[axis] + local.offset[axis][i];
      squared = fmaf(fromCentre[axis], fromCentre[axis], squared);
    });
    const float stretch = fmaf(sqrtf(squared), amountPerCell, -amount);
    repeat<R::dimensions>([&](int axis) { positions.offset[axis][i] += stretch * fromCentre[axis]; });
  });
}

template <class R>
DIPTYCH_PORTABLE void bendByJitter(const R& run, const Bend& bend, const Positions<R>& local, Positions<R>& positions) {
  const Located<R> cells = locate(run, local, toNearest);
  run.forEach([&](int i) {
    const Int3 cell = cells.cellOf(i);
    const Words words = randomAt(cell[0], cell[1], cell[2], 0, bend.key);
    repeat<R::dimensions>([&](int axis) {
      const auto radius = static_cast<int>(bend.amplitude[axis]);
      positions.offset[axis][i] += static_cast<int>(std::uint64_t{words[axis]} * (2 * radius + 1) >> 32) - radius;
    });
  });
}

template <class R>
DIPTYCH_PORTABLE void applyBend(const R& run, const Bend& bend, Positions<R>& positions) {
  const Positions<R> local = mapped(run, positions, bend.toLocal);
  switch (bend.kind) {
    case Bend::Kind::water: bendByWater(run, bend, local, positions); break;
    case Bend::Kind::sphere: bendBySphere(run, bend, local, positions); break;
    case Bend::Kind::jitter: bendByJitter(run, bend, local, positions); break;
    default: bendByField(run, bend, local, positions);
  }
  positions = mapped(run, positions, bend.then);
}

}  // namespace diptych::kernels
