#include "core/steps/arguments.h"

#include <algorithm>

#include "core/data/text.h"
#include "kernels/runtime/error.h"

namespace diptych {

void refuse(const std::string& why) { throw usageError(why); }

std::string toText(const std::vector<double>& numbers) {
  std::vector<std::string> parts(numbers.size());
  std::ranges::transform(numbers, parts.begin(), [](double number) { return toText(number); });
  return join(parts, ",");
}

std::string toText(Vec3 numbers, int count) {
  std::vector<double> some{numbers.x, numbers.y, numbers.z};
  some.resize(count);
  return toText(some);
}

Arguments::Arguments(const StepType& type, const Step& step, const Description& input, const Random& random,
                     std::int64_t coarseness)
    : step_(step) {
  for (const auto& [name, text] : step.values) validate(findParameter(type, name), text);
  const std::vector<Parameter> parameters = parametersFor(type, input);
  for (const Parameter& parameter : parameters) {
    const bool given = isGiven(parameter.name);
    if (given && !parameter.offered) {
      std::vector<std::string> offered;
      for (const Parameter& other : parameters) {
        if (other.offered) offered.push_back(other.name);
      }
      refuse("'" + parameter.name + "' has no meaning for this " + std::to_string(input.dimensions()) + "D " +
             toText(input.kind) + "; use " + join(offered, ", ") + ".");
    }
    values_[parameter.name] = resolve(parameter, given ? step.values.at(parameter.name) : parameter.initial,
                                      random.named(parameter.name), coarseness);
  }
}

Arguments::Value Arguments::resolve(const Parameter& parameter, const std::string& text, Random random,
                                    std::int64_t coarseness) {
  Value value{.text = text};
  const auto keyword = std::ranges::find(parameter.choices, text);
  value.choice = static_cast<int>(keyword - parameter.choices.begin());
  if (!parameter.isNumeric() || text.empty() || keyword != parameter.choices.end()) return value;

  value.ranges = parseNumbers(parameter, text);
  for (const auto [low, high] : value.ranges) {
    value.drawn = value.drawn || low != high;
    value.numbers.push_back(parameter.isWhole() ? random.whole(low, high) : random.uniform(low, high));
  }
  if (value.drawn) value.text = toText(value.numbers) + (text.ends_with('%') ? "%" : "");
  if (coarseness > 1 && parameter.countsCells) {
    for (double& number : value.numbers) {
      number /= coarseness;
      number = std::max(parameter.isWhole() ? std::round(number) : number, parameter.limits.low);
    }
  }
  return value;
}

const std::vector<double>& Arguments::numbers(const std::string& name) const {
  if (value(name).numbers.empty()) refuse("it needs " + name + "=.");
  return value(name).numbers;
}

Vec3 Arguments::perAxis(const std::string& name, int count, double rest) const {
  const std::vector<double>& given = numbers(name);
  if (given.size() != 1 && std::ssize(given) != count) {
    refuse(name + " needs " + std::to_string(count) + " numbers for this input, or one for all axes, not " +
           std::to_string(given.size()) + ".");
  }
  Vec3 result{rest, rest, rest};
  for (int axis = 0; axis < count; ++axis) result[axis] = given[given.size() == 1 ? 0 : axis];
  return result;
}

Key Arguments::key() const {
  Key key = Key{}.with(step_.op);
  for (const auto& [name, one] : values_) key = key.with(one.text, isGiven(name));
  return key;
}

std::map<std::string, std::string> Arguments::drawn() const {
  std::map<std::string, std::string> texts;
  for (const auto& [name, one] : values_) {
    if (one.drawn) texts[name] = one.text;
  }
  return texts;
}

}  // namespace diptych
