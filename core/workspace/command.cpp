#include "core/workspace/command.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/recipe/words.h"

namespace diptych {
namespace {

std::string forShell(const std::string& word) {
  const auto isPlain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("%+,-./:=@_").find(c) != std::string_view::npos;
  };
  return !word.empty() && std::ranges::all_of(word, isPlain) ? word : "'" + join(split(word, "'"), "'\\''") + "'";
}

/// So that no name is taken for an option or a step.
std::string asPath(const std::string& name) { return name.starts_with('-') ? "./" + name : name; }

}  // namespace

std::string applyCommand(const InputNames& inputs, const Output& output) {
  std::vector<std::string> words{"diptych", "apply", asPath(inputs.image)};
  const auto option = [&](const std::string& name, const std::string& value, const std::string& usual = "") {
    if (value == usual) return;
    if (value.starts_with('-')) return words.push_back(name + "=" + value);
    words.insert(words.end(), {name, value});
  };
  const OpenOptions& open = inputs.options;
  option("--labels", inputs.labels);
  option("--kind", open.kind ? toText(*open.kind) : "");
  option("--crs", open.crs);
  option("--nodata", open.nodata ? toText(*open.nodata) : "");
  option("--layout", open.layout == Layout::channelsFirst ? "chw" : "");
  option("--exif", open.ignoreExif ? "ignore" : "");
  option("--series", open.series);
  option("--detectors", open.detectors);
  option("--sampling-rate", toText(open.samplingHertz), "0");
  if (open.joinChannels) words.emplace_back("--join-channels");

  const Recipe& recipe = output.recipe;
  const Sampling usual;
  std::ranges::copy(toWords(recipe), std::back_inserter(words));
  option("--interpolation", toText(recipe.sampling.interpolation), toText(usual.interpolation));
  option("--border", toText(recipe.sampling.border), toText(usual.border));
  option("--fill", recipe.sampling.fill ? toText(*recipe.sampling.fill) : "");
  option("--label-interpolation", toText(recipe.sampling.labelInterpolation), toText(usual.labelInterpolation));
  option("--label-fill", std::to_string(recipe.sampling.labelFill), "0");
  option("--seed", std::to_string(recipe.seed), "0");
  option("--sample", std::to_string(recipe.sample), "0");
  option("--key", recipe.key);

  option("--type", output.type ? toText(*output.type) : "");
  option("-o", asPath(output.path));
  option("--labels-out", output.labelsPath);
  std::ranges::transform(words, words.begin(), forShell);
  return join(words, " ");
}

}  // namespace diptych
