#include "core/io/notes.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "core/data/text.h"

namespace diptych::detail {
namespace {

using Json = nlohmann::json;

template <class T>
void takeList(const Json& notes, const char* key, std::int64_t count, std::vector<T>& list) {
  if (notes.contains(key) && std::ssize(notes[key]) == count) list = notes[key].get<std::vector<T>>();
}

}  // namespace

std::string notesOf(const Description& description, bool fieldsHoldEvenTimes) {
  Json notes = Json::object();
  if (!description.unit.empty() && description.grid.space != Space::ground) notes["unit"] = description.unit;
  if (!description.channelNames.empty()) notes["channels"] = description.channelNames;
  if (description.hasAlpha && description.kind == Kind::volume) notes["alpha"] = true;
  // A step of 1 is what the fields hold when there is none.
  const bool timesAreHeld = fieldsHoldEvenTimes && evenStep(description.frameSeconds).value_or(1) != 1;
  if (description.frameSeconds.size() > 1 && !timesAreHeld) notes["seconds"] = description.frameSeconds;
  for (const auto& [value, label] : description.labelNames) {
    Json& entry = notes["labels"].emplace_back(Json{value, label.name});
    if (label.colour) entry.push_back(*label.colour);
  }
  if (notes.empty()) return {};
  const std::string text = Json{{"diptych", notes}}.dump(-1, ' ', true, Json::error_handler_t::replace);
  return join(split(text, " "), "\\u0020");
}

void applyNotes(const std::string& notes, Description& description) {
  if (!notes.starts_with("{\"diptych\":")) return;
  try {
    const Json whole = Json::parse(notes);
    const Json& own = whole.at("diptych");
    if (own.contains("unit")) description.unit = own["unit"].get<std::string>();
    if (own.value("alpha", false) && description.channels == 4) description.hasAlpha = true;
    takeList(own, "channels", description.channels, description.channelNames);
    takeList(own, "seconds", description.frames, description.frameSeconds);
    if (!own.contains("labels")) return;
    std::map<std::int64_t, LabelName> names;
    for (const Json& entry : own["labels"]) {
      LabelName& label = names[entry.at(0).get<std::int64_t>()] = {entry.at(1).get<std::string>()};
      if (entry.size() > 2) label.colour = entry[2].get<std::array<std::uint8_t, 3>>();
    }
    nameLabels(std::move(names), description);
  } catch (const Json::exception&) {
    return;  // Cut off by a program that copied them.
  }
}

void nameLabels(std::map<std::int64_t, LabelName> names, Description& description) {
  if (names.empty() || description.channels > 1) return;
  description.labelNames = std::move(names);
  if (!isInteger(description.encoding.type) || description.encoding.isScaled()) return;
  description.kind = Kind::labels;
  description.labelsByFile = true;
}

std::vector<double> evenSeconds(std::int64_t frames, double start, double step) {
  constexpr std::int64_t mostFrames = 1 << 24;
  if (frames < 2 || frames > mostFrames || !(step > 0) || !std::isfinite(start + step)) return {};
  std::vector<double> seconds(frames);
  for (std::int64_t frame = 0; frame < frames; ++frame) seconds[frame] = start + frame * step;
  return seconds;
}

std::optional<double> evenStep(const std::vector<double>& seconds) {
  if (seconds.size() < 2 || !(seconds[1] > seconds[0])) return std::nullopt;
  const double step = seconds[1] - seconds[0];
  for (std::size_t frame = 0; frame < seconds.size(); ++frame) {
    if (std::abs(seconds[0] + frame * step - seconds[frame]) > 1e-4 * step) return std::nullopt;
  }
  return step;
}

std::optional<double> secondsPerUnit(const std::string& name) {
  static const std::map<double, std::vector<std::string>> units{
      {1e-9, {"ns", "nsec", "nanosecond"}},
      {1e-6, {"us", "\u00B5s", "\u03BCs", "\\u00b5s", "usec", "microsecond"}},
      {1e-3, {"ms", "msec", "millisecond"}},
      {1, {"s", "sec", "second"}},
      {60, {"min", "minute"}},
      {3600, {"h", "hr", "hour"}},
      {86400, {"d", "day"}},
  };
  std::string singular = lowercase(trimmed(name));
  if (singular.size() > 3 && singular.ends_with('s') && !singular.starts_with('\\')) singular.pop_back();
  for (const auto& [seconds, names] : units) {
    if (std::ranges::count(names, singular) > 0) return seconds;
  }
  return std::nullopt;
}

}  // namespace diptych::detail
