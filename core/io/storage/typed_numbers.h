#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace diptych {

/// A number with a decimal point or comma, and either minus sign.
std::optional<double> typedNumber(std::string_view word);

/// Watches a file's numbers, since "1,794" alone may have three decimals or be nearly two thousand.
class CommaEvidence {
 public:
  /// No value in such a file reaches `tooManyThousands` thousand.
  explicit CommaEvidence(int tooManyThousands = 1000) : tooManyThousands_(tooManyThousands) {}

  void see(std::string_view number);
  /// Throws a file error if every comma could be either.
  void requireDecimal(const std::filesystem::path& path) const;

 private:
  int tooManyThousands_;
  bool isDecimal_ = false;
  std::string doubtful_;
};

}  // namespace diptych
