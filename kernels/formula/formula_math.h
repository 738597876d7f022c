#pragma once

#include "kernels/formula/elementary.h"
#include "kernels/formula/formula.h"

namespace diptych::kernels::detail {

void evaluateOnGpu(Stream& stream, const Program& program, std::span<const View> inputs, const View& output);

DIPTYCH_PORTABLE bool isFinite(float value) { return fabsf(value) < infinity; }
DIPTYCH_PORTABLE float finiteOrNodata(float value) { return isFinite(value) ? value : notANumber; }

/// For the operations that would not pass nodata on by themselves. CUDA 13.0 takes `std::isunordered` for true.
DIPTYCH_PORTABLE float unlessMissing(float p, float q, float value) {
  return isMissing(p) || isMissing(q) ? notANumber : value;
}

/// Operands that the operation does not have are ignored.
template <Operation operation>
DIPTYCH_PORTABLE float calculate(float p, float q, float r) {
  using enum Operation;
  const auto truth = [=](bool holds) { return unlessMissing(p, q, holds ? 1 : 0); };
  switch (operation) {
    case negate: return -p;
    case logicalNot: return unlessMissing(p, p, p == 0 ? 1 : 0);
    case isNodata: return isFinite(p) ? 0 : 1;
    case abs: return fabsf(p);
    case floor: return floorf(p);
    case round: return rintf(p);
    case sqrt: return sqrtf(p);
    case exp: return exponential(p);
    case log: return logarithm(p);
    case log10: return logarithm(p) * 0.434294481903251827651;
    case sin: return sine(turnsOf(p));
    case cos: return cosine(turnsOf(p));
    case tan: return sine(turnsOf(p)) / cosine(turnsOf(p));
    case atan: return angleOf(p, 1);
    case add: return p + q;
    case subtract: return p - q;
    case multiply: return p * q;
    case divide: return p / q;
    case power: return raised(p, q);
    case less: return truth(p < q);
    case lessOrEqual: return truth(p <= q);
    case greater: return truth(p > q);
    case greaterOrEqual: return truth(p >= q);
    case equal: return truth(p == q);
    case unequal: return truth(p != q);
    case logicalAnd: return truth((p != 0) & (q != 0));
    case logicalOr: return truth((p != 0) | (q != 0));
    case min: return unlessMissing(p, q, smaller(p, q));
    case max: return unlessMissing(p, q, larger(p, q));
    case atan2: return angleOf(p, q);
    case hypot: return ::sqrt(fma(1. * p, 1. * p, 1. * q * q));
    case where: return unlessMissing(p, p, p != 0 ? q : r);
    case clamp: return unlessMissing(q, r, smaller(larger(p, q), r));
  }
  return notANumber;
}

/// Calls `function` with the operation as a compile-time constant, which it finds by halving.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <int first = 0, int last = static_cast<int>(Operation::clamp), class Function>
DIPTYCH_PORTABLE void withOperation(Operation operation, const Function& function) {
  constexpr int middle = (first + last) / 2;
  if constexpr (first == last) {
    function(std::integral_constant<Operation, static_cast<Operation>(first)>{});
  } else if (static_cast<int>(operation) <= middle) {
    withOperation<first, middle>(operation, function);
  } else {
    withOperation<middle + 1, last>(operation, function);
  }
}

}  // namespace diptych::kernels::detail
