#include "core/io/storage/typed_numbers.h"

#include <cmath>

#include "core/data/text.h"
#include "core/io/storage/file.h"

namespace diptych {

std::optional<double> typedNumber(std::string_view word) {
  if (const std::optional<double> plain = toNumber(word)) return plain;
  return toNumber(join(split(join(split(word, ","), "."), "\u2212"), "-"));
}

void CommaEvidence::see(std::string_view number) {
  const std::size_t comma = isDecimal_ ? std::string_view::npos : number.find(',');
  if (comma == std::string_view::npos) return;
  const double thousands = std::abs(typedNumber(number.substr(0, comma)).value_or(0));
  isDecimal_ = number.size() != comma + 4 || thousands == 0 || thousands >= tooManyThousands_;
  if (doubtful_.empty()) doubtful_ = number;
}

void CommaEvidence::requireDecimal(const std::filesystem::path& path) const {
  if (isDecimal_ || doubtful_.empty()) return;
  throw fileError(path, "has " + doubtful_ + ", whose comma may mark decimals or thousands.",
                  {"Write a point, or nothing."});
}

}  // namespace diptych
