#pragma once

#include <array>
#include <cstdint>

#include "kernels/runtime/math.h"

namespace diptych::kernels {

using Words = std::array<std::uint32_t, 4>;

/// Philox 4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): random words that depend only on a counter and a key.
DIPTYCH_PORTABLE Words philox(Words counter, std::uint64_t key) {
  auto low = static_cast<std::uint32_t>(key), high = static_cast<std::uint32_t>(key >> 32);
  DIPTYCH_UNROLL
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter[0], second = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {static_cast<std::uint32_t>(second >> 32) ^ counter[1] ^ low, static_cast<std::uint32_t>(second),
               static_cast<std::uint32_t>(first >> 32) ^ counter[3] ^ high, static_cast<std::uint32_t>(first)};
    low += 0x9E3779B9;
    high += 0xBB67AE85;
  }
  return counter;
}

DIPTYCH_PORTABLE Words randomAt(int x, int y, int z, std::uint32_t layer, std::uint64_t key) {
  return philox({static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y), static_cast<std::uint32_t>(z), layer},
                key);
}

/// Four standard normal numbers, by the Box-Muller transform.
DIPTYCH_PORTABLE std::array<float, 4> toNormal(Words words) {
  const auto uniform = [](std::uint32_t word) { return (static_cast<int>(word >> 9) + 0.5F) * 0x1p-23F; };
  const auto radius = [&](std::uint32_t word) { return sqrtf(-1.3862943611F * logarithm2(uniform(word))); };
  const float first = radius(words[0]), second = radius(words[2]);
  return {first * sineOfTurns(uniform(words[1])), first * sineOfTurns(uniform(words[1]) + 0.25F),
          second * sineOfTurns(uniform(words[3])), second * sineOfTurns(uniform(words[3]) + 0.25F)};
}

}  // namespace diptych::kernels
