#include "core/recipe/json_text.h"

#include <vector>

#include "kernels/runtime/error.h"

namespace diptych {
namespace {

constexpr std::size_t deepestNesting = 32, mostKeys = 1000, mostValues = 250000, longestString = 65536;

void requireAtMost(std::size_t count, std::size_t most, const char* what) {
  if (count > most) throw usageError("it has more than " + std::to_string(most) + " " + what + ".");
}

/// Before parsing, since the library copies recursively and looks for each key among all that came before.
void checkLimits(const std::string& text) {
  std::vector<std::size_t> keys;
  std::size_t values = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      const std::size_t start = ++at;
      while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
      requireAtMost(at - start, longestString, "characters between two quotes");
    }
    if (letter == '[' || letter == '{') keys.push_back(0);
    requireAtMost(keys.size(), deepestNesting, "nested levels");
    if (letter == ',' || letter == '[' || letter == '{') requireAtMost(++values, mostValues, "values");
    if (keys.empty()) continue;
    if (letter == ':') requireAtMost(++keys.back(), mostKeys, "names in one object");
    if (letter == ']' || letter == '}') keys.pop_back();
  }
}

}  // namespace

Json parseJson(const std::string& text) {
  checkLimits(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    throw usageError("it is damaged, or not valid JSON: " + causeOf(error) + ".");
  }
}

std::string jsonText(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string causeOf(const Json::exception& error) {
  const std::string message = error.what();
  return message.substr(message.find("] ") + 2, 200);
}

}  // namespace diptych
