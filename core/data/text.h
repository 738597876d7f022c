#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Text helpers that do not depend on the locale.
namespace diptych {

/// The shortest text that reads back as the same number.
std::string toText(double number);
/// Rounded to some significant digits, for people.
std::string toText(double number, int digits);
/// Nothing unless the whole text is one number. "nan" and "inf" are numbers.
std::optional<double> toNumber(std::string_view text);

std::vector<std::string> split(std::string_view text, std::string_view separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string trimmed(std::string_view text);
std::string lowercase(std::string text);

/// " Did you mean 'x'?" for the candidate nearest a misspelt word, or nothing if none is near.
std::string suggestion(const std::string& word, const std::vector<std::string>& candidates);

}  // namespace diptych
