#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace diptych {

/// A 64-bit hash built up from parts. It names cached results and keys random draws, so stored recipes depend on it
/// never changing.
class Key {
 public:
  std::uint64_t value() const { return value_; }

  template <class... Parts>
  [[nodiscard]] Key with(const Parts&... parts) const {
    Key result = *this;
    (result.add(parts), ...);
    return result;
  }

  auto operator<=>(const Key&) const = default;

 private:
  // The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
  void addWord(std::uint64_t word) {
    std::uint64_t z = (value_ ^ word) + 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    value_ = z ^ (z >> 31);
  }

  template <class T>
  void add(const T& part) {
    if constexpr (std::is_same_v<T, Key>) {
      // Words are joined by exclusive or, so without one in between a key with itself would be a constant.
      addWord(0x6B6579);
      addWord(part.value_);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      const std::string_view text = part;
      addWord(text.size());
      for (const unsigned char letter : text) addWord(letter);
    } else if constexpr (std::is_floating_point_v<T>) {
      addWord(std::bit_cast<std::uint64_t>(static_cast<double>(part)));
    } else if constexpr (std::is_scalar_v<T>) {
      addWord(static_cast<std::uint64_t>(part));
    } else {
      for (const auto& element : part) add(element);
    }
  }

  std::uint64_t value_ = 0;
};

}  // namespace diptych
