#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

// Repeatable noise for the samples.
namespace diptych {

/// A number in [0, 1) that depends only on its arguments.
inline float hashed(std::int32_t x, std::int32_t y, std::int32_t seed) {
  std::uint32_t bits = x * 0x9E3779B1U + y * 0x85EBCA77U + seed * 0xC2B2AE3DU;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  bits = (bits ^ bits >> 12) * 0x297A2D39U;
  return static_cast<float>((bits ^ bits >> 15) >> 8) * 0x1p-24F;
}

inline float mix(float from, float to, float share) { return from + (to - from) * share; }

/// Rises smoothly from 0 at `from` to 1 at `to`.
inline float smoothStep(float from, float to, float value) {
  const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

/// Smooth, within -1..1, with features about one unit wide.
inline float smoothNoise(float x, float y, int seed) {
  const int left = static_cast<int>(x) - (x < 0);
  const int top = static_cast<int>(y) - (y < 0);
  const float across = smoothStep(0, 1, x - left);
  const float down = smoothStep(0, 1, y - top);
  const auto row = [&](int j) { return mix(hashed(left, j, seed), hashed(left + 1, j, seed), across); };
  return 2 * mix(row(top), row(top + 1), down) - 1;
}

/// Octaves of `smoothNoise`, each turned so that no lattice shows.
inline float fractalNoise(float x, float y, int octaves, int seed) {
  float sum = 0;
  float weight = 0.5F;
  for (int octave = 0; octave < octaves; ++octave) {
    const float turnedX = 0.8F * x + 0.6F * y;
    const float turnedY = 0.8F * y - 0.6F * x;
    sum += weight * smoothNoise(turnedX, turnedY, seed + octave);
    x = 2 * turnedX;
    y = 2 * turnedY;
    weight /= 2;
  }
  return sum;
}

}  // namespace diptych
