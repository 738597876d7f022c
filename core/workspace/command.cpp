#include "core/workspace/command.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/steps/arguments.h"
#include "core/steps/words.h"
#include "core/view/as_shown.h"

namespace diptych {
namespace {

using Words = std::vector<std::string>;

std::string forShell(const std::string& word) {
  const auto isPlain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("%+,-./:=@_").find(c) != std::string_view::npos;
  };
  return !word.empty() && std::ranges::all_of(word, isPlain) ? word : "'" + join(split(word, "'"), "'\\''") + "'";
}

/// So that no name is taken for an option or a step.
std::string asPath(const std::string& name) { return name.starts_with('-') ? "./" + name : name; }

void addOption(Words& words, const std::string& name, const std::string& value, const std::string& usual = "") {
  if (value == usual) return;
  if (value.starts_with('-')) return words.push_back(name + "=" + value);
  words.insert(words.end(), {name, value});
}

/// The options that a layer can have too. Its values start with its name, as `prefix`.
void addOpening(Words& words, const OpenOptions& open, const std::string& prefix = "") {
  const auto add = [&](const std::string& name, const std::string& value) {
    addOption(words, name, prefix + value, prefix);
  };
  add("--kind", open.kind ? toText(*open.kind) : "");
  add("--crs", open.crs);
  add("--nodata", open.nodata ? toText(*open.nodata) : "");
  add("--layout", open.layout == Layout::channelsFirst ? "chw" : "");
  add("--exif", open.ignoreExif ? "ignore" : "");
  add("--series", open.series);
  add("--variable", open.variable);
  add("--uneven", open.resampleUneven ? "resample" : "");
  add("--field", open.field);
  add("--band", open.band > 0 ? std::to_string(open.band) : "");
  add("--heights", toText(open.heightColours));
}

}  // namespace

std::vector<std::string> toWords(const OpenOptions& open) {
  Words words;
  addOpening(words, open);
  addOption(words, "--detectors", open.detectors);
  addOption(words, "--sampling-rate", toText(open.samplingHertz), "0");
  addOption(words, "--time-axis", open.timeAxis ? std::to_string(*open.timeAxis) : "");
  addOption(words, "--delay", open.delayMicroseconds ? toText(*open.delayMicroseconds) : "");
  addOption(words, "--wavelengths", toText(open.wavelengthsNanometres));
  addOption(words, "--impulse-response", open.impulseResponse);
  if (open.joinChannels) words.emplace_back("--join-channels");
  return words;
}

std::string applyCommand(const InputNames& inputs, const Output& output) {
  Words words{"diptych", "apply", asPath(inputs.image)};
  addOption(words, "--labels", inputs.labels);
  std::ranges::copy(toWords(inputs.options), std::back_inserter(words));
  for (const auto& [name, file] : inputs.layers) {
    addOption(words, "--with", name + "=" + file.name);
    addOpening(words, file.options, name + "=");
  }

  const Recipe& recipe = output.recipe;
  const Sampling usual;
  std::ranges::copy(toWords(recipe), std::back_inserter(words));
  addOption(words, "--interpolation", toText(recipe.sampling.interpolation), toText(usual.interpolation));
  addOption(words, "--border", toText(recipe.sampling.border), toText(usual.border));
  addOption(words, "--fill", fillText(recipe.sampling));
  if (recipe.sampling.alignsLabels) words.emplace_back("--align-labels");
  addOption(words, "--label-interpolation", toText(recipe.sampling.labelInterpolation),
            toText(usual.labelInterpolation));
  addOption(words, "--label-fill", std::to_string(recipe.sampling.labelFill), "0");
  addOption(words, "--seed", std::to_string(recipe.seed), "0");
  addOption(words, "--sample", std::to_string(recipe.sample), "0");
  addOption(words, "--key", recipe.key);

  addOption(words, "--type", output.type ? toText(*output.type) : "");
  addOption(words, "-o", asPath(output.path));
  addOption(words, "--labels-out", output.labelsPath);
  std::ranges::transform(words, words.begin(), forShell);
  return join(words, " ");
}

std::string detail::applyCommand(const InputNames& inputs, const Output& output, const AsShown& shown) {
  return diptych::applyCommand(inputs, output) + " --as-shown " + forShell(toText(shown));
}

}  // namespace diptych
