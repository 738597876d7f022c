#include "core/steps/json.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/storage/text_file.h"
#include "core/recipe/json_text.h"
#include "core/steps/step_type.h"
#include "core/steps/validation.h"
#include "core/steps/words.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

Json withLowercaseKeys(const Json& json) {
  if (!json.is_object()) return json;
  Json result = Json::object();
  for (const auto& item : json.items()) {
    const std::string key = lowercase(item.key());
    if (result.contains(key)) throw usageError("'" + key + "' is given twice.");
    result[key] = item.value();
  }
  return result;
}

void checkKeys(const Json& object, const std::string& what, const std::vector<std::string>& known) {
  if (!object.is_object()) throw usageError(what + " must be a JSON object, in braces.");
  for (const auto& item : object.items()) {
    if (std::ranges::count(known, item.key()) > 0) continue;
    throw usageError(what + " has no '" + item.key() + "'; it takes " + join(known, ", ") + "." +
                     suggestion(item.key(), known));
  }
}

std::string textOf(const Json& value, const std::string& name) {
  if (!value.is_string()) throw usageError("'" + name + "' must be text, in quotes.");
  return value.get<std::string>();
}

std::uint64_t countOf(const Json& object, const std::string& name, std::uint64_t absent) {
  if (!object.contains(name)) return absent;
  // Some languages write every number with a point. Beyond 2^53 such a number has lost digits.
  const double real = object[name].is_number_float() ? object[name].get<double>() : -1;
  const bool isWhole = real >= 0 && real < 0x1p53 && real == std::floor(real);
  if (!isWhole && !object[name].is_number_unsigned())
    throw usageError("'" + name + "' must be a whole number, 0 or more.");
  return object[name].get<std::uint64_t>();
}

/// Rows of a matrix may be nested lists.
std::string valueText(const Json& value, const std::string& name) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number()) return toText(value.get<double>());
  if (value.is_boolean()) return value.dump();
  if (!value.is_array()) throw usageError("'" + name + "' must be a number, text, true, false or a list.");
  std::vector<std::string> parts;
  for (const Json& element : value) parts.push_back(valueText(element, name));
  return join(parts, ",");
}

Step readStep(const Json& given) {
  const Json json = withLowercaseKeys(given);
  if (!json.is_object() || !json.contains("op"))
    throw usageError(R"(each step must be an object such as {"op": "slope"}.)");
  Step step{.op = lowercase(textOf(json["op"], "op"))};
  for (const auto& item : json.items()) {
    if (item.key() != "op") setValue(step, item.key(), valueText(item.value(), item.key()));
  }
  return step;
}

Sampling readSampling(const Json& json) {
  checkKeys(json, "sampling", {"interpolation", "border", "fill", "label-interpolation", "label-fill", "align-labels"});
  Sampling sampling;
  for (const auto& item : json.items()) {
    const std::string& name = item.key();
    if (name == "fill" && item.value().is_null()) continue;
    const std::string text = lowercase(valueText(item.value(), name));
    if (name == "interpolation") sampling.interpolation = parseInterpolation(text);
    if (name == "border") sampling.border = parseBorder(text);
    if (name == "label-interpolation") sampling.labelInterpolation = parseLabelInterpolation(text);
    if (name == "fill") setFill(sampling, text);
    if (name == "align-labels" && text != "true" && text != "false")
      throw usageError("'align-labels' must be true or false.");
    if (name == "align-labels") sampling.alignsLabels = text == "true";
    if (name == "label-fill") sampling.labelFill = parseLabelFill(text);
  }
  return sampling;
}

Json numberOrText(const std::string& text) {
  const std::optional<double> number = toNumber(text);
  if (!number || !std::isfinite(*number) || toText(*number) != text || text == "-0") return text;
  if (*number == std::round(*number) && std::abs(*number) < 1e15) return static_cast<std::int64_t>(*number);
  return *number;
}

/// Values are written as they were given, so a recipe that is still wrong can be kept and mended later.
Json writeValue(const Step& step, const std::string& name, const std::string& text) {
  const auto type = std::ranges::find(stepTypes(), step.op, &StepType::name);
  if (type == stepTypes().end()) return text;
  const auto parameter = std::ranges::find(type->parameters, name, &Parameter::name);
  if (parameter == type->parameters.end()) return text;
  if (parameter->type == ParameterType::boolean && (text == "true" || text == "false")) return text == "true";
  if (!parameter->isNumeric()) return text;
  Json list = Json::array();
  for (const std::string& component : split(text, ",")) list.push_back(numberOrText(component));
  return list.size() == 1 ? list.front() : list;
}

Json writeSampling(const Sampling& sampling) {
  Json json{{"interpolation", toText(sampling.interpolation)}, {"border", toText(sampling.border)}};
  if (!fillText(sampling).empty()) json["fill"] = numberOrText(fillText(sampling));
  if (sampling.alignsLabels) json["align-labels"] = true;
  if (sampling.labelInterpolation != Sampling{}.labelInterpolation) {
    json["label-interpolation"] = toText(sampling.labelInterpolation);
  }
  if (sampling.labelFill != 0) json["label-fill"] = sampling.labelFill;
  return json;
}

}  // namespace

Recipe recipeFromJson(const std::string& json) {
  Recipe recipe = draftFromJson(json);
  validate(recipe);
  return recipe;
}

Recipe draftFromJson(const std::string& json) {
  const Json root = withLowercaseKeys(parseJson(json));
  if (root.is_object() && countOf(root, "format", recipeFormat) > recipeFormat) {
    throw usageError("its format " + root["format"].dump() + " is newer than this version reads (" +
                     std::to_string(recipeFormat) + "); update Diptych.");
  }
  checkKeys(root, "a recipe", {"format", "seed", "sample", "key", "sampling", "steps"});
  if (!root.contains("steps") || !root["steps"].is_array()) throw usageError(R"(a recipe needs a list of "steps".)");

  Recipe recipe{.seed = countOf(root, "seed", 0), .sample = countOf(root, "sample", 0)};
  if (root.contains("key")) recipe.key = textOf(root["key"], "key");
  if (root.contains("sampling")) recipe.sampling = readSampling(withLowercaseKeys(root["sampling"]));
  for (const Json& step : root["steps"]) recipe.steps.push_back(readStep(step));
  validateNames(recipe);
  return recipe;
}

std::string toJson(const Recipe& recipe) {
  Json head{{"format", recipeFormat}, {"seed", recipe.seed}};
  if (recipe.sample != 0) head["sample"] = recipe.sample;
  if (!recipe.key.empty()) head["key"] = recipe.key;
  head["sampling"] = writeSampling(recipe.sampling);

  // One line for each setting and each step reads and compares well.
  std::string text = "{\n";
  for (const auto& item : head.items()) text += "  \"" + item.key() + "\": " + jsonText(item.value()) + ",\n";
  std::vector<std::string> steps;
  for (const Step& step : recipe.steps) {
    Json json{{"op", step.op}};
    if (!step.id.empty()) json["id"] = step.id;
    if (!step.from.empty()) json["from"] = step.from;
    for (const auto& [name, value] : step.values) json[name] = writeValue(step, name, value);
    if (!step.as.empty()) json["as"] = step.as;
    if (!step.enabled) json["enabled"] = false;
    steps.push_back("\n    " + jsonText(json));
  }
  return text + "  \"steps\": [" + join(steps, ",") + (steps.empty() ? "" : "\n  ") + "]\n}\n";
}

Recipe loadRecipe(const std::filesystem::path& path) {
  const std::string text = readShortTextFile(path);
  try {
    return recipeFromJson(text);
  } catch (const Error& error) {
    throw error.within(path);
  }
}

}  // namespace diptych
