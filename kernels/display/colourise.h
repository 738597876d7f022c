#pragma once

#include <cstdint>

namespace diptych {

/// How cells of interleaved floats become pixels. A pixel's bytes are red, green, blue and opacity, from the lowest.
struct ColourParameters {
  int channels = 1;
  int channel = 0;                       ///< The one that indexes `table`.
  const std::uint32_t* table = nullptr;  ///< 256 pixels. Without it the first three channels are red, green and blue.
  float low = 0, high = 1;               ///< The values at the first and the last level.
  float opaque = 0;                      ///< If not 0, the last channel is opacity and this is its full value.
};

/// A NaN becomes a transparent pixel.
void colourise(const float* values, std::int64_t cells, const ColourParameters& parameters, std::uint32_t* pixels);

/// Label n takes `table[(n - 1) mod 256]`; 0 and NaN are transparent.
void colouriseLabels(const float* labels, std::int64_t cells, const std::uint32_t* table, std::uint32_t* pixels);

}  // namespace diptych
