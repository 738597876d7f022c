#pragma once

#include <array>
#include <cstdint>

#include "kernels/runtime/math.h"

namespace diptych::kernels {

/// An operation on the up to four channels of a cell that a task computes.
struct PointOp {
  enum class Kind {
    line,    ///< (v - pivot) * factor + shift.
    matrix,  ///< Mixes the first three channels.
    power,   ///< With t = (v - pivot) * factor in 0..1: t^exponent / factor + pivot.
    noise,   ///< Adds factor times a standard normal number.
  };
  using PerChannel = std::array<float, 4>;

  Kind kind = Kind::line;
  int channels = 4;  ///< Later ones, such as alpha, are left alone.
  alignas(16) PerChannel pivot{}, factor{1, 1, 1, 1}, shift{};
  float low = -infinity, high = infinity;  ///< The result saturates at these.
  bool keepsZeros = false;
  alignas(16) std::array<float, 9> matrix{};
  float exponent = 1;
  std::uint64_t key = 0;
};

}  // namespace diptych::kernels
