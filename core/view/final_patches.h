#pragma once

#include "core/engine/preview.h"

namespace diptych {

/// The exact patches of a preview, which is run to its end even if the job is superseded.
inline std::vector<std::shared_ptr<const Patch>> finalPatches(Engine& engine, const Inputs& inputs,
                                                              const Recipe& recipe,
                                                              const std::vector<ViewRequest>& requests, Job job) {
  job.superseded = {};
  std::vector<std::shared_ptr<const Patch>> patches;
  preview(engine, inputs, recipe, requests, [&](const Preview& shown) { patches = shown.patches; }, job);
  return patches;
}

}  // namespace diptych
