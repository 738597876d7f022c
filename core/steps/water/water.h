#pragma once

#include "core/engine/water/drainage.h"
#include "core/steps/declare.h"

// What the steps that follow water have in common.
namespace diptych::detail {

constexpr const char* flowDirectionQuantity = "flow direction";

/// With the family, the kind, the objection and "scale" filled in.
StepType waterStepType(StepType type);

/// Of the step's input. Warns if that is no heights.
Drainage drainageOf(StepContext& step);

/// Continues from one of a drainage's passes, described as this.
void continueAs(StepContext& step, const PassPtr& values, Description output);
/// The same as labels in the pass's own encoding.
void continueAsLabels(StepContext& step, const PassPtr& labels, std::map<std::int64_t, LabelName> names,
                      std::string quantity = {});

/// The "area" from which a stream begins.
Parameter streamAreaParameter();
double streamAreaOf(StepContext& step);

/// Defaults are fitted to the input alone, so a length or an area does not follow scale=.
void warnOfUnscaledDefault(StepContext& step, const std::string& name);

}  // namespace diptych::detail
