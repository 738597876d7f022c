#include "core/steps/photoacoustic/choose.h"

#include <algorithm>
#include <numeric>

namespace diptych {

Parameter listParameter(std::string name, std::string help, std::string unit) {
  return {.name = std::move(name), .type = ParameterType::text, .help = std::move(help), .unit = std::move(unit)};
}

std::vector<double> countUpTo(std::int64_t count) {
  std::vector<double> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::vector<std::int64_t> chooseAmong(const Arguments& arguments, const std::string& name,
                                      const std::vector<double>& values, double tolerance) {
  std::vector<Interval> spans{{-INFINITY, INFINITY}};
  if (arguments.has(name)) spans = parseNumbers({.name = name, .type = ParameterType::numbers}, arguments.text(name));
  std::vector<std::int64_t> chosen;
  for (const auto [low, high] : spans) {
    const std::size_t before = chosen.size();
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      if (values[i] >= low - tolerance && values[i] <= high + tolerance) chosen.push_back(i);
    }
    if (chosen.size() > before) continue;
    std::vector<std::string> present(values.size());
    std::ranges::transform(values, present.begin(), [](double value) { return toText(value, 6); });
    refuse(name + " has nothing at " + toText(low) + (high > low ? ".." + toText(high) : "") + "; the input has " +
           (present.size() <= 16 ? join(present, ", ") : present.front() + " to " + present.back()) + ".");
  }
  return chosen;
}

std::vector<std::int64_t> chosenWavelengths(const StepContext& step) {
  const std::vector<double>& named = step.input.wavelengthsNanometres;
  return chooseAmong(step.arguments, "wavelengths", named.empty() ? countUpTo(step.input.wavelengths) : named, 0.4);
}

}  // namespace diptych
