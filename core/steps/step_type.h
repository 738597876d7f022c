#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/data/description.h"
#include "core/recipe/parameter.h"
#include "kernels/runtime/message.h"

namespace diptych {

class StepContext;
struct Step;

/// A step, declared once.
struct StepType {
  std::string name;    ///< As typed: "color-relief".
  std::string title;   ///< As shown: "Colour relief".
  std::string family;  ///< "terrain", "geometry", "intensity", "layers" or "photoacoustic".
  std::string help;    ///< One line.
  std::vector<Kind> kinds;
  std::vector<Parameter> parameters;
  /// True if it can keep the size and kind of its input, and so takes "p".
  bool skippable = false;
  /// Values that show the step off on an input: for the gallery, and for a step just added in the window.
  std::function<std::map<std::string, std::string>(const Description&)> telling;
  /// Says why an input of the right kind does not suit, or returns nothing.
  std::function<std::string(const Description&)> objection;
  /// Adds the step's work to a plan.
  std::function<void(StepContext&)> build;
  /// For a step that is slow on the CPU: quick ones whose result a preview may show first, marked as approximate.
  std::function<std::vector<Step>(const Step&)> standIn;
};

/// Every step, by family. The parameters of skippable ones end with "p".
const std::vector<StepType>& stepTypes();
/// Throws a usage error that suggests the nearest name.
const StepType& findStepType(const std::string& name);
/// Throws a usage error that suggests the nearest name.
const Parameter& findParameter(const StepType& type, const std::string& name);

/// Empty if the step takes such input.
std::string whyUnsuitable(const StepType& type, const Description& input);
/// The same with its fields.
Message objectionOf(const StepType& type, const Description& input);
/// The parameters fitted to an input, including those that are not `offered`.
std::vector<Parameter> parametersFor(const StepType& type, const Description& input);
std::map<std::string, std::string> tellingValues(const StepType& type, const Description& input);

}  // namespace diptych
