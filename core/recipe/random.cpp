#include "core/recipe/random.h"

#include <algorithm>

#include "kernels/runtime/philox.h"

namespace diptych {

double Random::uniform() {
  const kernels::Words words = kernels::philox({drawn_++, 0, 0, 0}, key_.value());
  return ((std::uint64_t{words[0]} << 32 | words[1]) >> 11) * 0x1p-53;
}

std::int64_t Random::whole(std::int64_t low, std::int64_t high) {
  return std::min(low + static_cast<std::int64_t>(uniform() * (high - low + 1)), high);
}

}  // namespace diptych
