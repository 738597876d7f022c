#include "core/steps/arguments.h"

#include <algorithm>

#include "core/data/description_key.h"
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

namespace {

/// Of all that a step's parameters are fitted to and read from.
Key keyOfFitting(const StepType& type, const Step& step, const Description& input) {
  Key key = Key{}.with(type.name, type.parameters.size());
  for (const auto& [name, text] : step.values) key = key.with(name, text);
  if (std::ranges::none_of(type.parameters, [](const Parameter& parameter) { return parameter.adapt != nullptr; }))
    return key;
  key = key.with(detail::keyOf(input), input.channelNames, input.labelsByFile);
  for (const auto& [name, text] : input.metadata) key = key.with(name, text.size());
  for (const auto& [number, label] : input.labelNames) key = key.with(number);
  return key;
}

std::vector<Parameter> checkedParameters(const StepType& type, const Step& step, const Description& input) {
  for (const auto& [name, text] : step.values) validate(findParameter(type, name), text);
  std::vector<Parameter> parameters = parametersFor(type, input);
  for (const Parameter& parameter : parameters) {
    if (parameter.offered || !step.values.contains(parameter.name)) continue;
    std::vector<std::string> offered;
    for (const Parameter& other : parameters) {
      if (other.offered) offered.push_back(other.name);
    }
    refuse("'" + parameter.name + "' has no meaning for this " + std::to_string(input.dimensions()) + "D " +
           toText(input.kind) + "; use " + join(offered, ", ") + ".");
  }
  return parameters;
}

}  // namespace

/// A thread reads a step once for each form of input, and from then on only draws.
Arguments::Arguments(const StepType& type, const Step& step, const Description& input, const Random& random,
                     std::int64_t coarseness)
    : step_(step) {
  struct Compiled {
    std::vector<Parameter> parameters;
    std::map<std::string, Value> values;
  };
  constexpr std::size_t mostCompiled = 256;
  thread_local std::map<Key, Compiled> known;
  // A caller's own type has no name to be known by.
  const bool isListed = std::ranges::any_of(stepTypes(), [&](const StepType& listed) { return &listed == &type; });
  if (known.size() > mostCompiled || !isListed) known.clear();
  const Key key = keyOfFitting(type, step, input).with(isListed);
  if (!known.contains(key)) {
    Compiled fresh{checkedParameters(type, step, input)};
    for (const Parameter& parameter : fresh.parameters) {
      const std::string& text = isGiven(parameter.name) ? step.values.at(parameter.name) : parameter.initial;
      fresh.values[parameter.name] = parsed(parameter, text);
    }
    known[key] = std::move(fresh);
  }

  const Compiled& compiled = known[key];
  values_ = compiled.values;
  for (const Parameter& parameter : compiled.parameters) {
    Value& value = values_[parameter.name];
    if (value.drawn) {
      Random own = random.named(parameter.name);
      std::ranges::transform(value.ranges, value.numbers.begin(), [&](Interval range) {
        return parameter.isWhole() ? own.whole(range.low, range.high) : own.uniform(range.low, range.high);
      });
      value.text = toText(value.numbers) + (value.text.ends_with('%') ? "%" : "");
    }
    if (coarseness == 1 || !parameter.countsCells) continue;
    for (double& number : value.numbers) {
      number /= coarseness;
      number = std::max(parameter.isWhole() ? std::round(number) : number, parameter.limits.low);
    }
  }
}

Arguments::Value Arguments::parsed(const Parameter& parameter, const std::string& text) {
  Value value{.text = text};
  const auto keyword = std::ranges::find(parameter.choices, text);
  value.choice = static_cast<int>(keyword - parameter.choices.begin());
  if (!parameter.isNumeric() || text.empty() || keyword != parameter.choices.end()) return value;

  value.ranges = parseNumbers(parameter, text);
  for (const auto [low, high] : value.ranges) {
    value.drawn = value.drawn || low != high;
    value.numbers.push_back(low);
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
