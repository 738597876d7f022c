#include "ui/steps/shown_units.h"

#include "core/data/text.h"
#include "core/steps/choice_titles.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

constexpr double mega = 1e6;

/// Nothing unless both ends are numbers.
std::optional<std::string> mapEnds(const std::string& value, const std::function<double(double)>& map) {
  std::vector<std::string> ends = split(value, "..");
  for (std::string& end : ends) {
    if (!toNumber(end)) return std::nullopt;
    end = QString::number(map(*toNumber(end)), 'g', 12).toStdString();
  }
  return join(ends, "..");
}

}  // namespace

std::string shownUnit(const std::string& unit) { return unit == "Hz" ? "MHz" : unit; }

std::string inShownUnit(const std::string& value, const std::string& unit) {
  if (unit != "Hz") return value;
  return mapEnds(value, [](double hertz) { return hertz / mega; }).value_or(value);
}

std::string fromShownUnit(const std::string& typed, const std::string& unit) {
  if (unit != "Hz") return typed;
  for (const auto& [ending, factor] : {std::pair<std::string, double>{"mhz", mega}, {"khz", 1e3}, {"hz", 1}}) {
    if (!lowercase(typed).ends_with(ending)) continue;
    return mapEnds(typed.substr(0, typed.size() - ending.size()), [factor](double number) { return number * factor; })
        .value_or(typed);
  }
  constexpr double leastHertz = 1e4;
  return mapEnds(typed, [](double number) { return number >= leastHertz ? number : number * mega; }).value_or(typed);
}

QString valueText(const Parameter& parameter, const std::string& value) {
  if (parameter.type == ParameterType::choice) return toQt(detail::titleOfChoice(value));
  if (parameter.type == ParameterType::file) return shortName(value);
  const std::string first = split(split(value, ",").front(), "..").front();
  const bool hasUnit = parameter.isNumeric() && toNumber(first);
  return withUnit(toQt(inShownUnit(value, parameter.unit)), hasUnit ? shownUnit(parameter.unit) : "");
}

}  // namespace diptych
