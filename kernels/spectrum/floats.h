#pragma once

// These are only ever passed to functions that are inlined.
#pragma GCC diagnostic ignored "-Wpsabi"

namespace diptych::kernels::detail {

/// One of the CPU's vector registers, for loops that a compiler cannot vectorise by itself.
template <int count>
struct alignas(count * sizeof(float)) Floats {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias
  typedef float Vector __attribute__((vector_size(count * sizeof(float))));
  Vector lanes{};

  friend Floats operator+(const Floats& a, const Floats& b) { return {a.lanes + b.lanes}; }
  friend Floats operator-(const Floats& a, const Floats& b) { return {a.lanes - b.lanes}; }
  friend Floats operator*(const Floats& a, const Floats& b) { return {a.lanes * b.lanes}; }
  friend Floats operator*(const Floats& a, float b) { return {a.lanes * b}; }
};

}  // namespace diptych::kernels::detail
