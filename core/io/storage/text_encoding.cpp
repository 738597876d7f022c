#include "core/io/storage/text_encoding.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

namespace diptych::detail {

std::string takeEncodingMark(std::string_view& bytes) {
  constexpr std::size_t longestMark = 5;
  const std::string head(bytes.substr(0, longestMark));
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t markBytes = 0;
  const char* encoding =
      ucnv_detectUnicodeSignature(head.data(), static_cast<std::int32_t>(head.size()), &markBytes, &status);
  // The mark of UTF-7 is plain text, with which a list of names may well start.
  if (!encoding || head.starts_with('+')) return "UTF-8";
  bytes.remove_prefix(markBytes);
  return encoding;
}

std::optional<std::string> toUtf8(std::string_view bytes, const std::string& encoding) {
  const icu::UnicodeString decoded(bytes.data(), static_cast<std::int32_t>(bytes.size()), encoding.c_str());
  if (decoded.isBogus()) return std::nullopt;
  std::string text;
  return decoded.toUTF8String(text);
}

}  // namespace diptych::detail
