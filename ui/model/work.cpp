#include "ui/model/work.h"

#include <algorithm>

#include "core/workspace/command.h"

namespace diptych {
namespace {

bool areSame(const LayerFiles& some, const LayerFiles& others) {
  return std::ranges::equal(some, others, [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.name == b.second.name &&
           toWords(a.second.options) == toWords(b.second.options);
  });
}

}  // namespace

bool Work::isModified() const {
  // Someone who only looks at files is not asked to save their contrast, or which were side by side.
  const bool lookingCounts =
      !file.empty() && (workspace.edits.looks != saved.looks || !areSame(workspace.inputs.layers, savedLayers));
  return workspace.edits.recipe != saved.recipe || workspace.edits.marks != saved.marks || lookingCounts ||
         hasUnsavedInputs;
}

bool Work::lacks(const std::string& layer) const {
  return workspace.inputs.layers.contains(layer) && !inputs.layers.contains(layer);
}

bool Work::hasLayer(const std::string& layer) const {
  return layer == inputLayer || (layer == labelsLayer && inputs.labels) || workspace.inputs.layers.contains(layer) ||
         (!layer.empty() && std::ranges::count(workspace.edits.recipe.steps, layer, &Step::as) > 0);
}

Revision Work::revision() const {
  return {workspace.edits, workspace.inputs.layers, inputs.layers, workspace.view.layers};
}

void Work::restore(Revision revision) {
  const auto isSameStep = [](const Step& a, const Step& b) { return a.op == b.op && a.as == b.as; };
  // Taking back a slider's move should not change what is being compared.
  if (!std::ranges::equal(workspace.edits.recipe.steps, revision.edits.recipe.steps, isSameStep) ||
      !areSame(workspace.inputs.layers, revision.files)) {
    workspace.view.layers = revision.shown;
  }
  workspace.edits = std::move(revision.edits);
  workspace.inputs.layers = std::move(revision.files);
  inputs.layers = std::move(revision.layers);
}

}  // namespace diptych
