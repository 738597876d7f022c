#include "core/workspace/layer_names.h"

#include <algorithm>
#include <filesystem>

#include "core/steps/layers/names.h"
#include "core/steps/step_type.h"
#include "core/view/sides.h"

namespace diptych::detail {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// Lets `change` rewrite each name in a list or a formula. No parser is asked, so that a wrong formula follows too.
template <class Change>
void forEachName(std::string& text, Change change) {
  std::string changed;
  for (auto at = text.begin(); at != text.end();) {
    const bool isNumber = isDigit(*at) || *at == '.';  // The "e5" of "1.e5" is no name.
    const auto end =
        std::find_if_not(at, text.end(), [&](char c) { return continuesName(c) || (isNumber && c == '.'); });
    std::string word(at, std::max(end, at + 1));
    at += std::ssize(word);
    if (!isNumber && continuesName(word.front())) change(word);
    changed += word;
  }
  text = changed;
}

template <class Change>
void forEachName(Recipe& recipe, Change change) {
  for (Step& step : recipe.steps) {
    forEachName(step.from, change);
    for (auto& [name, value] : step.values) {
      if (readsLayers(findParameter(findStepType(step.op), name))) forEachName(value, change);
    }
  }
}

}  // namespace

bool readsLayers(const Parameter& parameter) {
  return parameter.type == ParameterType::layer || parameter.type == ParameterType::layers ||
         parameter.type == ParameterType::formula;
}

std::vector<std::string> namesReadBy(const Recipe& recipe) {
  std::vector<std::string> names;
  Recipe copy = recipe;
  forEachName(copy, [&](const std::string& name) {
    const bool canBeLayer = name == inputLayer || name == labelsLayer || whyNoLayerName(name).empty();
    if (canBeLayer && std::ranges::count(names, name) == 0) names.push_back(name);
  });
  return names;
}

LayerFiles filesReadBy(const Recipe& recipe, LayerFiles files) {
  const std::vector<std::string> read = namesReadBy(recipe);
  std::erase_if(files, [&](const auto& file) { return std::ranges::count(read, file.first) == 0; });
  return files;
}

std::string whyNotFree(const std::string& name, const Recipe& recipe, const LayerFiles& files) {
  if (std::string why = whyNoLayerName(name); !why.empty()) return why;
  const bool isTaken = files.contains(name) || std::ranges::count(recipe.steps, name, &Step::as) > 0;
  return isTaken ? "another layer is named '" + name + "'." : "";
}

std::string freeName(const std::string& words, const Recipe& recipe, const LayerFiles& files) {
  constexpr std::size_t longest = 20;
  std::string stem;
  for (const char c : words) {
    if (continuesName(c) || (!stem.empty() && stem.back() != '_')) stem += continuesName(c) ? c : '_';
  }
  stem.resize(std::min(stem.size(), longest));
  while (stem.ends_with('_')) stem.pop_back();
  if (stem.empty()) stem = "layer";
  if (!whyNoLayerName(stem + "_2").empty()) stem = "layer_" + stem;
  // A name that a step still reads, though its layer has gone, would silently feed that step.
  const std::vector<std::string> read = namesReadBy(recipe);
  for (int number = 1;; ++number) {
    std::string name = number == 1 ? stem : stem + "_" + std::to_string(number);
    if (whyNotFree(name, recipe, files).empty() && std::ranges::count(read, name) == 0) return name;
  }
}

std::string nameForFile(const std::string& path, const Recipe& recipe, const LayerFiles& files) {
  for (const std::string& name : namesReadBy(recipe)) {
    if (whyNotFree(name, recipe, files).empty()) return name;
  }
  const std::filesystem::path file(path);
  const std::string name = (file.has_filename() ? file : file.parent_path()).filename();
  return freeName(name.substr(0, name.find('.')), recipe, files);
}

void redirect(Recipe& recipe, const std::string& name, const std::string& other) {
  forEachName(recipe, [&](std::string& read) {
    if (read == name) read = other;
  });
}

void renameLayer(Workspace& workspace, const std::string& name, const std::string& newName) {
  const auto follow = [&](std::string& some) {
    if (some == name) some = newName;
  };
  redirect(workspace.edits.recipe, name, newName);
  for (Step& step : workspace.edits.recipe.steps) follow(step.as);
  for (const Side side : bothSides) follow(workspace.view.layers[side]);
  if (auto file = workspace.inputs.layers.extract(name)) workspace.inputs.layers[newName] = file.mapped();

  Looks looks;
  const std::string suffix = ownSubject("", name);
  for (const auto& [subject, look] : workspace.edits.looks) {
    const bool isOwn = subject.ends_with(suffix);
    looks[isOwn ? ownSubject(subject.substr(0, subject.size() - suffix.size()), newName) : subject] = look;
  }
  workspace.edits.looks = looks;
}

}  // namespace diptych::detail
