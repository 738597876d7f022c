#pragma once

#include <optional>

#include "core/run/plan.h"

// What exports and samples have in common: how a plan's values become what is written.
namespace diptych {

/// If the pass's encoding is not the description's, its values are converted on the host.
struct OutputPass {
  PassPtr pass;
  Description description;
};

OutputPass outputPassOf(const Plan& plan, std::optional<ValueType> type);

/// Each begins with its step's name.
Warnings warningsOf(const Plan& plan, const Recipe& recipe);

/// Nothing if only a few of the values did not fit.
std::optional<std::string> saturationWarning(std::int64_t saturated, std::int64_t values, ValueType type);

/// All of a pass, page by page.
Tile computeOnHost(Engine& engine, const PassPtr& values, const Job& job);

}  // namespace diptych
