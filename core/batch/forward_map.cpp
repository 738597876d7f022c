#include "core/batch/forward_map.h"

#include <algorithm>

#include "core/engine/passes/fused_pass.h"
#include "core/run/output_pass.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

constexpr double closeCells = 1e-4;

}  // namespace

ForwardMap::ForwardMap(Engine& engine, const Plan& plan, const Job& job) {
  const InputMap back = plan.mapToInput();
  const CellMap& map = back.map;
  cuts_ = back.cuts;
  affine_ = map.withoutBends();
  inverse_ = affine_.inverse();
  if (map.bends().empty()) return;
  for (const BendStage& stage : map.bends()) {
    if (stage.bend.kind == kernels::Bend::Kind::jitter)
      throw usageError("boxes and points cannot follow cells that are scattered; leave them out.").within("jitter");
  }
  const Grid from{.size = plan.input->description.grid.size}, to{.size = plan.output.grid.size};
  bends_ = computeOnHost(engine, displacementPass(plan.image->key.with("displacement in cells"), from, to, map), job);
}

Vec3 ForwardMap::backwardOfCell(const Index& cell) const {
  const float* moved =
      reinterpret_cast<const float*>(bends_.memory.get()) + bends_.layout.offsetOf(cell) * bends_.channels;
  return {1. * cell[0] + moved[0], 1. * cell[1] + moved[1], 1. * cell[2] + (bends_.channels == 3 ? moved[2] : 0)};
}

Vec3 ForwardMap::backward(Vec3 outputIndex) const {
  Vec3 held, sum;
  for (int axis = 0; axis < 3; ++axis)
    held[axis] = std::clamp<double>(outputIndex[axis], 0, bends_.region.end[axis] - 1);
  for (int corner = 0; corner < 8; ++corner) {
    Index cell{};
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] = static_cast<std::int64_t>(held[axis]) + (corner >> axis & 1);
      weight *= 1 - std::abs(held[axis] - cell[axis]);
    }
    if (weight > 0) sum = sum + backwardOfCell(cell) * weight;
  }
  return sum + affine_.direction(outputIndex - held);
}

/// Newton's method, with shorter steps where a whole one would overshoot. NaN if it finds nothing.
Vec3 ForwardMap::solvedFrom(Vec3 guess, Vec3 inputIndex) const {
  constexpr int mostSteps = 40;
  constexpr double probe = 0.125;
  for (int step = 0; step < mostSteps; ++step) {
    const Vec3 miss = backward(guess) - inputIndex;
    if (length(miss) < closeCells) return guess;
    Affine slope;
    for (Vec3& axis : slope.axes)
      axis = (backward(guess + axis * probe) - backward(guess - axis * probe)) * (0.5 / probe);
    Vec3 change = slope.inverse()(miss);
    if (!std::isfinite(length(change))) break;
    while (length(change) > closeCells && length(backward(guess - change) - inputIndex) > length(miss))
      change = change * 0.5;
    guess = guess - change;
  }
  return {NAN, NAN, NAN};
}

/// On a coarse lattice, as a start for a strong bend.
Vec3 ForwardMap::nearestCellTo(Vec3 inputIndex) const {
  const Index& size = bends_.region.end;
  const std::int64_t stride = std::max({size[0], size[1], size[2]}) / (size[2] > 1 ? 16 : 48) + 1;
  Vec3 nearest;
  double least = INFINITY;
  for (Index cell{}; cell[2] < size[2]; cell[2] += stride) {
    for (cell[1] = 0; cell[1] < size[1]; cell[1] += stride) {
      for (cell[0] = 0; cell[0] < size[0]; cell[0] += stride) {
        const double apart = length(backwardOfCell(cell) - inputIndex);
        if (apart < least) nearest = {1. * cell[0], 1. * cell[1], 1. * cell[2]};
        least = std::min(least, apart);
      }
    }
  }
  return nearest;
}

std::optional<Bounds> ForwardMap::surviving(Bounds box) const {
  const auto narrow = [](Bounds& bounds, const Bounds& within) {
    bool isLeft = true;
    for (int axis = 0; axis < 3; ++axis) {
      bounds.low[axis] = std::max(bounds.low[axis], within.low[axis]);
      bounds.high[axis] = std::min(bounds.high[axis], within.high[axis]);
      isLeft &= bounds.low[axis] <= bounds.high[axis] + closeCells;
    }
    return isLeft;
  };
  for (const auto& [toInput, size] : cuts_) {
    const Bounds grid{{-0.5, -0.5, -0.5}, {size[0] - 0.5, size[1] - 0.5, size[2] - 0.5}},
        whole = box.mapped(toInput.inverse());
    Bounds there = whole;
    if (!narrow(there, grid)) return std::nullopt;
    const bool isCut = there.low != whole.low || there.high != whole.high;
    if (isCut && !narrow(box, there.mapped(toInput))) return std::nullopt;
  }
  return box;
}

Vec3 ForwardMap::operator()(Vec3 inputIndex) const {
  const Vec3 straight = inverse_(inputIndex);
  if (isAffine() || !std::isfinite(length(straight))) return straight;
  const Vec3 found = solvedFrom(straight, inputIndex);
  return std::isnan(found.x) ? solvedFrom(nearestCellTo(inputIndex), inputIndex) : found;
}

}  // namespace diptych::detail
