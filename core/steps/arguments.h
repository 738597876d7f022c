#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/recipe/random.h"
#include "core/recipe/recipe.h"
#include "core/steps/step_type.h"

namespace diptych {

/// A step's values for one input and sample: checked, with defaults filled in and ranges drawn.
class Arguments {
 public:
  /// Lengths in cells or pixels are divided by `coarseness`, for a preview on a coarsened input.
  Arguments(const StepType& type, const Step& step, const Description& input, const Random& random,
            std::int64_t coarseness);

  /// False for an optional parameter that is not set.
  bool has(const std::string& name) const { return !text(name).empty(); }
  /// True if the recipe sets it, rather than the default.
  bool isGiven(const std::string& name) const { return step_.values.contains(name); }
  bool is(const std::string& name, const std::string& keyword) const { return text(name) == keyword; }
  const std::string& text(const std::string& name) const { return value(name).text; }
  bool flag(const std::string& name) const { return is(name, "true"); }
  /// These throw a usage error if the parameter is not set.
  double number(const std::string& name) const { return numbers(name).front(); }
  const std::vector<double>& numbers(const std::string& name) const;
  /// One number for each of `count` axes, from that many or from one for all. The other axes get `rest`.
  Vec3 perAxis(const std::string& name, int count, double rest) const;
  /// The range itself, for a step that draws from it in its own way.
  Interval range(const std::string& name) const { return value(name).ranges.front(); }

  /// The choices must be declared in the enumeration's order.
  template <class Enum>
  Enum choice(const std::string& name) const {
    return static_cast<Enum>(value(name).choice);
  }

  /// Of the step's name and all its values.
  Key key() const;
  /// The values that ranges took.
  std::map<std::string, std::string> drawn() const;
  const Step& step() const { return step_; }

 private:
  struct Value {
    std::string text;
    std::vector<Interval> ranges;
    std::vector<double> numbers;
    int choice = 0;
    bool drawn = false;
  };

  /// With nothing drawn yet.
  static Value parsed(const Parameter& parameter, const std::string& text);
  const Value& value(const std::string& name) const { return values_.at(name); }

  Step step_;
  std::map<std::string, Value> values_;
};

/// Throws a usage error; the planner adds the step's name.
[[noreturn]] void refuse(const std::string& why);

/// Numbers as a parameter's text.
std::string toText(const std::vector<double>& numbers);
std::string toText(Vec3 numbers, int count);

}  // namespace diptych
