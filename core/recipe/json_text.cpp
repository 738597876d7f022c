#include "core/recipe/json_text.h"

#include <unicode/utf8.h>

#include <array>
#include <tuple>

#include "kernels/runtime/error.h"

namespace diptych {
namespace {

constexpr std::size_t deepestNesting = 32, mostKeys = 1000, mostValues = 250000, longestString = 65536;

void requireAtMost(std::size_t count, std::size_t most, const char* what) {
  if (count > most) throw usageError("it has more than " + std::to_string(most) + " " + what + ".");
}

/// A pass of its own that keeps nothing, since with a callback the library takes quadratic time over a list of objects
/// that it keeps. It also copies recursively, and looks for each key among all that came before.
void checkLimits(const std::string& text) {
  using Event = Json::parse_event_t;
  std::array<std::size_t, deepestNesting + 1> keysAtDepth{};
  std::size_t values = 0;
  std::ignore = Json::parse(text, [&](int depth, Event event, const Json& parsed) {
    const bool opens = event == Event::object_start || event == Event::array_start;
    if (opens) {
      requireAtMost(depth + 1, deepestNesting, "nested levels");
      keysAtDepth[depth + 1] = 0;
    }
    if (depth > 0 && (opens || event == Event::value)) requireAtMost(++values, mostValues, "values");
    if (event == Event::key) requireAtMost(++keysAtDepth[depth], mostKeys, "names in one object");
    if (parsed.is_string())
      requireAtMost(parsed.get_ref<const std::string&>().size(), longestString, "characters between two quotes");
    return opens || event == Event::key;
  });
}

/// JSON cannot hold a byte that is not UTF-8, so it is written as this private character plus the byte.
constexpr UChar32 firstByteCharacter = 0x10FE00;

/// `write` gets each character's code point, negative for stray bytes, and its bytes.
template <class Write>
void rewriteStrings(Json& json, const Write& write) {
  if (json.is_structured()) {
    for (Json& inner : json) rewriteStrings(inner, write);
  }
  if (!json.is_string()) return;
  const std::string_view text = json.get_ref<const std::string&>();
  std::string result;
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t start = next;
    UChar32 character = 0;
    U8_NEXT(text.data(), next, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    write(character, text.substr(start, next - start), result);
  }
  json = std::move(result);
}

void escapeBytes(UChar32 character, std::string_view bytes, std::string& text) {
  if (character >= 0) {
    text += bytes;
    return;
  }
  for (const unsigned char byte : bytes) {
    std::size_t end = text.size();
    text.resize(end + U8_MAX_LENGTH);
    U8_APPEND_UNSAFE(text.data(), end, firstByteCharacter + byte);
  }
}

void restoreBytes(UChar32 character, std::string_view bytes, std::string& text) {
  if (const UChar32 byte = character - firstByteCharacter; byte >= 0x80 && byte <= 0xFF) {
    text += static_cast<char>(byte);
  } else {
    text += bytes;
  }
}

}  // namespace

Json parseJson(const std::string& text) {
  try {
    checkLimits(text);
    Json json = Json::parse(text);
    rewriteStrings(json, restoreBytes);
    return json;
  } catch (const Json::exception& error) {
    throw usageError("it is damaged, or not valid JSON: " + causeOf(error) + ".");
  }
}

std::string jsonText(const Json& json, int indent) {
  Json escaped = json;
  rewriteStrings(escaped, escapeBytes);
  return escaped.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string causeOf(const Json::exception& error) {
  const std::string message = error.what();
  return message.substr(message.find("] ") + 2, 200);
}

}  // namespace diptych
