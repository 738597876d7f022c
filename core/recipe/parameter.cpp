#include "core/recipe/parameter.h"

#include <algorithm>

#include "core/data/text.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

[[noreturn]] void refuse(const Parameter& parameter, const std::string& value, const std::string& wanted) {
  throw usageError(parameter.name + " must be " + wanted + ", not '" + value + "'." +
                   (toNumber(value) ? "" : suggestion(value, parameter.choices)));
}

std::string describeLimits(Interval limits, double number) {
  const bool hasLow = limits.low > -Parameter::unlimited, hasHigh = limits.high < Parameter::unlimited;
  if (hasLow && hasHigh) return "from " + toText(limits.low) + " to " + toText(limits.high);
  if (hasLow && number < limits.low) return "at least " + toText(limits.low);
  return hasHigh && number > limits.high ? "at most " + toText(limits.high) : "finite and below 1e30 in size";
}

std::string describeForm(const Parameter& parameter) {
  const std::string kind = parameter.isWhole() ? "whole number" : "number";
  std::string form = parameter.isVector() ? kind + "s separated by commas" : "a " + kind + " or a range low..high";
  if (parameter.takesPercent) form += ", or a percentile such as 99%";
  return parameter.choices.empty() ? form : form + ", or " + join(parameter.choices, " or ");
}

}  // namespace

std::string toText(ParameterType type) {
  constexpr std::array names{"number", "integer", "numbers", "integers", "choice", "boolean",
                             "text",   "file",    "layer",   "layers",   "formula"};
  return names[static_cast<int>(type)];
}

std::vector<Interval> parseNumbers(const Parameter& parameter, const std::string& value) {
  const bool percent = parameter.takesPercent && value.ends_with('%');
  const Interval limits = percent ? Interval{0, 100} : parameter.limits;
  const auto read = [&](std::string text) {
    if (percent && text.ends_with('%')) text.pop_back();
    const std::optional<double> number = toNumber(trimmed(text));
    if (!number || (parameter.isWhole() && *number != std::round(*number))) {
      refuse(parameter, value, describeForm(parameter));
    }
    if (!(*number >= limits.low && *number <= limits.high)) refuse(parameter, value, describeLimits(limits, *number));
    return *number;
  };

  const std::vector<std::string> components = split(value, ",");
  if (components.size() > 1 && !parameter.isVector()) refuse(parameter, value, "one number, with a decimal point");
  std::vector<Interval> intervals;
  for (const std::string& component : components) {
    const std::vector<std::string> ends = split(component, "..");
    if (ends.size() > 2 || component.find("...") != std::string::npos)
      refuse(parameter, value, describeForm(parameter));
    const Interval& interval = intervals.emplace_back(read(ends.front()), read(ends.back()));
    if (interval.low > interval.high) refuse(parameter, value, "a range with its low end first");
  }
  return intervals;
}

void validate(const Parameter& parameter, const std::string& value) {
  constexpr std::size_t longestValue = 4096;
  if (value.size() > longestValue) refuse(parameter, value.substr(0, 20) + "...", "at most 4096 characters long");
  if (std::ranges::count(parameter.choices, value) > 0) return;
  if (parameter.isNumeric()) {
    parseNumbers(parameter, value);
  } else if (parameter.type == ParameterType::choice) {
    refuse(parameter, value, "one of " + join(parameter.choices, ", "));
  } else if (parameter.type == ParameterType::boolean && value != "true" && value != "false") {
    refuse(parameter, value, "true or false");
  }
}

}  // namespace diptych
