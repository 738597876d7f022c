#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/commands/json.h"
#include "core/data/text.h"
#include "core/steps/presets.h"
#include "core/steps/step_type.h"
#include "core/steps/words.h"

namespace diptych {
namespace {

std::vector<std::string> kindNames(const StepType& type) {
  std::vector<std::string> names(type.kinds.size());
  std::ranges::transform(type.kinds, names.begin(), [](Kind kind) { return toText(kind); });
  return names;
}

bool isLimit(double limit) { return std::abs(limit) < Parameter::unlimited; }

/// Such as "number, 0 to 90, in °".
std::string valuesText(const Parameter& parameter) {
  if (parameter.type == ParameterType::choice) return join(parameter.choices, ", ");
  std::string text = toText(parameter.type);
  const auto [low, high] = parameter.limits;
  if (parameter.isNumeric()) {
    if (isLimit(low) && isLimit(high)) {
      text += ", " + toText(low) + " to " + toText(high);
    } else if (isLimit(low) || isLimit(high)) {
      text += isLimit(low) ? ", from " + toText(low) : ", up to " + toText(high);
    }
  }
  if (!parameter.unit.empty()) text += ", in " + parameter.unit;
  if (!parameter.choices.empty()) text += "; or " + join(parameter.choices, ", ");
  return text;
}

Json jsonOf(const StepType& type) {
  Json parameters = Json::array();
  for (const Parameter& parameter : type.parameters) {
    Json json{{"name", parameter.name},
              {"type", toText(parameter.type)},
              {"help", parameter.help},
              {"unit", parameter.unit},
              {"default", parameter.initial.empty() ? Json() : Json(parameter.initial)},
              {"choices", parameter.choices}};
    if (parameter.isNumeric()) {
      const auto limit = [](double value) { return isLimit(value) ? Json(value) : Json(); };
      json["slider"] = {parameter.slider.low, parameter.slider.high};
      json["limits"] = Json::array({limit(parameter.limits.low), limit(parameter.limits.high)});
    }
    parameters.push_back(json);
  }
  return {{"name", type.name}, {"title", type.title},      {"family", type.family},
          {"help", type.help}, {"kinds", kindNames(type)}, {"parameters", parameters}};
}

Json jsonOf(const Preset& preset) {
  return {
      {"name", preset.name}, {"help", preset.help}, {"kind", toText(preset.kind)}, {"words", toWords(preset.recipe)}};
}

void printStep(const StepType& type) {
  std::cout << type.name << ": " << type.help << "\nTakes " << join(kindNames(type), ", ") << ".\n";
  for (const Parameter& parameter : type.parameters) {
    std::cout << "\n  " << parameter.name << "=" << parameter.initial << "  (" << valuesText(parameter) << ")\n      "
              << parameter.help << "\n";
  }
}

void printList() {
  std::vector<std::vector<std::string>> rows;
  std::string family;
  for (const StepType& type : stepTypes()) {
    if (type.family != std::exchange(family, type.family)) rows.push_back({family});
    rows.push_back({"  " + type.name, type.help});
  }
  if (!presets().empty()) rows.push_back({"presets, for --preset"});
  for (const Preset& preset : presets()) rows.push_back({"  " + preset.name, preset.help});
  std::cout << columns(rows) << "\ndiptych ops NAME gives the parameters.\n";
}

void printMarkdown() {
  const auto cell = [](const std::string& text) { return join(split(text, "|"), "\\|"); };
  std::cout
      << "# Steps\n\nThis page is the output of `diptych ops --markdown`. Some defaults and units follow the input.\n";
  std::string family;
  for (const StepType& type : stepTypes()) {
    if (type.family != std::exchange(family, type.family)) {
      std::cout << "\n## " << static_cast<char>(std::toupper(family.front())) << family.substr(1) << "\n";
    }
    std::cout << "\n### `" << type.name << "`\n\n" << type.help << "\n\nTakes " << join(kindNames(type), ", ") << ".\n";
    if (!type.parameters.empty()) std::cout << "\n| Parameter | Default | Values | Meaning |\n|---|---|---|---|\n";
    for (const Parameter& parameter : type.parameters) {
      std::cout << "| `" << parameter.name << "` | " << (parameter.initial.empty() ? "" : "`" + parameter.initial + "`")
                << " | " << cell(valuesText(parameter)) << " | " << cell(parameter.help) << " |\n";
    }
  }
  if (!presets().empty()) std::cout << "\n## Presets\n";
  for (const Preset& preset : presets()) {
    std::cout << "\n### `--preset " << preset.name << "`\n\n"
              << preset.help << "\n\n`" << join(toWords(preset.recipe), " ") << "`\n";
  }
}

void printOne(const std::string& name, bool asJson) {
  const auto preset = std::ranges::find(presets(), name, &Preset::name);
  if (preset == presets().end()) return asJson ? printJson(jsonOf(findStepType(name))) : printStep(findStepType(name));
  if (asJson) return printJson(jsonOf(*preset));
  std::cout << preset->name << ": " << preset->help << "\n\n  " << join(toWords(preset->recipe), " ") << "\n";
}

}  // namespace

int runOps(CommandLine& line) {
  const std::string name = line.has("") ? line.takeFirst("the name") : "";
  line.requireNoMoreWords();
  if (!name.empty()) {
    printOne(name, line.has("--json"));
  } else if (line.has("--json")) {
    Json json{{"steps", Json::array()}, {"presets", Json::array()}};
    for (const StepType& type : stepTypes()) json["steps"].push_back(jsonOf(type));
    for (const Preset& preset : presets()) json["presets"].push_back(jsonOf(preset));
    printJson(json);
  } else if (line.has("--markdown")) {
    printMarkdown();
  } else {
    printList();
  }
  return 0;
}

}  // namespace diptych
