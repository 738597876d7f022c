#pragma once

#include "core/run/preview.h"

namespace diptych {

/// The last patches of a preview, which is run to its end even if the job is superseded; or, if `coarseWillDo`, until
/// nothing is missing from them.
inline std::vector<std::shared_ptr<const Patch>> finalPatches(Engine& engine, const Inputs& inputs,
                                                              const Recipe& recipe,
                                                              const std::vector<ViewRequest>& requests, Job job,
                                                              bool coarseWillDo = false) {
  std::stop_source content;
  job.superseded = content.get_token();
  std::vector<std::shared_ptr<const Patch>> patches;
  const auto keep = [&](const Preview& shown) {
    patches = shown.patches;
    if (shown.complete && coarseWillDo) content.request_stop();
  };
  preview(engine, inputs, recipe, requests, keep, job);
  return patches;
}

}  // namespace diptych
