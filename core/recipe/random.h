#pragma once

#include <cstdint>
#include <string_view>

#include "core/data/key.h"

namespace diptych {

/// Draws from a counter-based generator: they depend only on the key and on how many came before.
class Random {
 public:
  explicit Random(Key key) : key_(key) {}

  /// An independent sequence, so that one more draw in one place changes none elsewhere.
  Random named(std::string_view name) const { return Random(key_.with(name)); }
  Key key() const { return key_; }

  /// From 0 up to, but not including, 1.
  double uniform();
  double uniform(double low, double high) { return low + uniform() * (high - low); }
  /// Both ends included.
  std::int64_t whole(std::int64_t low, std::int64_t high);

 private:
  Key key_;
  std::uint32_t drawn_ = 0;
};

}  // namespace diptych
