#pragma once

#include "kernels/runtime/stream.h"

namespace diptych::kernels {

/// Transforms of a batch of complex lines on one stream. cuFFT is loaded on first use, so that the programs start
/// quickly and without it.
class CufftPlan {
 public:
  /// Always this many, because cuFFT may round differently for another count, and results must not depend on pages.
  static constexpr int lines = 256;

  CufftPlan(Stream& stream, int length);
  CufftPlan(const CufftPlan&) = delete;
  CufftPlan& operator=(const CufftPlan&) = delete;
  ~CufftPlan();

  /// In place and unscaled, on interleaved floats.
  void transform(void* values, bool inverse) const;

 private:
  int handle_ = 0;
};

}  // namespace diptych::kernels
