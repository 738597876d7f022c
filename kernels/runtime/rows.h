#pragma once

#include "kernels/runtime/view.h"

// Vectorised conversion of runs of values in host memory, so that CPU kernels need only one loop, on floats.
namespace diptych::kernels {

void decodeRun(const View& view, std::int64_t at, std::int64_t count, float* values);
/// Without scale and offset.
void decodeUnscaledRun(const View& view, std::int64_t at, std::int64_t count, float* values);
void decodeUnscaledRun(const View& view, std::int64_t at, std::int64_t count, double* values);
void encodeRun(const float* values, std::int64_t count, const View& view, std::int64_t at);

/// Converts through double precision, and returns how many values did not fit the target's type.
std::int64_t convertValues(const std::byte* source, const Encoding& from, std::byte* target, const Encoding& to,
                           std::int64_t count);

}  // namespace diptych::kernels
