#include "core/recipe/json_text.h"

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

}  // namespace

Json parseJson(const std::string& text) {
  try {
    checkLimits(text);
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
