#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "kernels/runtime/error.h"

namespace diptych::test {

/// The message of the `Error` that some work throws, or nothing.
inline std::string errorOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

/// The largest difference between two arrays; infinite if their sizes or their NaNs differ.
template <class T>
double largestDifference(const std::vector<T>& a, const std::vector<T>& b) {
  if (a.size() != b.size()) return INFINITY;
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i]) != std::isnan(b[i])) return INFINITY;
    largest = std::fmax(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

}  // namespace diptych::test
