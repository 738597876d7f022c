#include "core/run/stand_ins.h"

#include <algorithm>

#include "core/engine/engine.h"
#include "core/engine/engine_state.h"
#include "core/run/plan.h"
#include "core/steps/step_type.h"

namespace diptych::detail {
namespace {

bool hasStandIn(const Step& step) { return step.enabled && findStepType(step.op).standIn; }

}  // namespace

StandIns::StandIns(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::vector<ViewRequest>& requests)
    : engine_(engine) {
  if (engine.device().isGpu() || within(recipe) == recipe) return;
  Recipe upToLast = recipe;
  while (!hasStandIn(upToLast.steps.back())) upToLast.steps.pop_back();
  std::pair<std::int64_t, std::int64_t> shown;
  for (const ViewRequest& request : requests) shown = std::max(shown, {request.frame, request.wavelength});
  key_ = sketchPlan(inputs, upToLast).image->key.with("stood in", shown.first, shown.second);
}

bool StandIns::areWanted() const { return key_ && !engine_.state().memo.find<bool>(*key_); }

void StandIns::noteComputed() const {
  if (key_) engine_.state().memo.obtain(*key_, [] { return true; });
}

Recipe StandIns::within(Recipe recipe) {
  std::vector<Step> steps;
  for (const Step& step : recipe.steps) {
    std::vector<Step> others = hasStandIn(step) ? findStepType(step.op).standIn(step) : std::vector{step};
    others.front().from = step.from;
    others.back().as = step.as;
    std::ranges::move(others, std::back_inserter(steps));
  }
  recipe.steps = std::move(steps);
  return recipe;
}

}  // namespace diptych::detail
