#include "core/steps/step_type.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/steps/arguments.h"

namespace diptych {
namespace {

template <class Declaration>
std::vector<std::string> namesOf(const std::vector<Declaration>& declarations) {
  std::vector<std::string> names(declarations.size());
  std::ranges::transform(declarations, names.begin(), &Declaration::name);
  return names;
}

}  // namespace

const StepType& findStepType(const std::string& name) {
  const auto found = std::ranges::find(stepTypes(), name, &StepType::name);
  if (found != stepTypes().end()) return *found;
  refuse("unknown step '" + name + "'." + suggestion(name, namesOf(stepTypes())) + " `diptych ops` lists them all.");
}

const Parameter& findParameter(const StepType& type, const std::string& name) {
  const auto found = std::ranges::find(type.parameters, name, &Parameter::name);
  if (found != type.parameters.end()) return *found;
  if (name == "p") refuse("'p' is only for steps that keep the size and kind of their input; remove it.");
  const std::vector<std::string> names = namesOf(type.parameters);
  refuse("unknown parameter '" + name + "'; it takes " + (names.empty() ? "none" : join(names, ", ")) + "." +
         suggestion(name, names));
}

std::string whyUnsuitable(const StepType& type, const Description& input) { return objectionOf(type, input).text(); }

Message objectionOf(const StepType& type, const Description& input) {
  // A band that was picked from a map of several may be heights. A step's own objection tells how to pick one.
  const bool mayBeHeights = input.kind == Kind::picture && input.grid.space == Space::ground &&
                            input.colourChannels() != 3 && type.objection &&
                            std::ranges::count(type.kinds, Kind::elevation) > 0;
  if (mayBeHeights || std::ranges::count(type.kinds, input.kind) > 0)
    return {.cause = type.objection ? type.objection(input) : ""};
  std::vector<std::string> kinds(type.kinds.size());
  std::ranges::transform(type.kinds, kinds.begin(), [](Kind kind) { return toText(kind); });
  const std::string cause = "it takes " + join(kinds, " or ") + " data, but gets " + toText(input.kind) + " data.";
  if (type.kinds.front() == Kind::signals && !input.acquisition)
    return {.cause = cause,
            .remedy = {"A bare array is read as traces once its detectors and sampling rate are given."}};
  return {.cause = cause,
          .remedy = {"Check the order of the steps, or say what the input is with --kind.", Remedy::Setting::kind}};
}

std::vector<Parameter> parametersFor(const StepType& type, const Description& input) {
  std::vector<Parameter> parameters = type.parameters;
  for (Parameter& parameter : parameters) {
    if (const auto adapt = parameter.adapt) adapt(parameter, input);
  }
  return parameters;
}

std::map<std::string, std::string> tellingValues(const StepType& type, const Description& input) {
  return type.telling ? type.telling(input) : std::map<std::string, std::string>{};
}

}  // namespace diptych
