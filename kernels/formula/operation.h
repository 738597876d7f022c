#pragma once

#include <cstdint>

#include "kernels/runtime/portable.h"

namespace diptych::kernels::detail {

/// A formula's arithmetic, in the order of the number of operands.
enum class Operation : std::uint8_t {
  negate,
  logicalNot,
  isNodata,
  abs,
  floor,
  round,
  sqrt,
  exp,
  log,
  log10,
  sin,
  cos,
  tan,
  atan,

  add,
  subtract,
  multiply,
  divide,
  power,
  less,
  lessOrEqual,
  greater,
  greaterOrEqual,
  equal,
  unequal,
  logicalAnd,
  logicalOr,
  min,
  max,
  atan2,
  hypot,

  where,
  clamp,
};

DIPTYCH_PORTABLE constexpr int operandCount(Operation operation) {
  if (operation < Operation::add) return 1;
  return operation < Operation::where ? 2 : 3;
}

}  // namespace diptych::kernels::detail
