#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/warp/sampling.h"

namespace diptych {

/// One use of a step type. Values are text as on the command line ("315", "-30..30", "224,224", "auto"); a parameter
/// that is absent takes its default. The probability is the value "p".
struct Step {
  std::string op;
  std::map<std::string, std::string> values;
  bool enabled = true;
  std::string id;    ///< Keys the step's random draws. Empty stands for its name and occurrence.
  std::string as;    ///< Names its result, as a layer for later steps. May be empty.
  std::string from;  ///< The layer that it starts from. Empty stands for the step above.
  bool operator==(const Step&) const = default;
};

/// The layers that are always there.
constexpr const char *inputLayer = "input", *labelsLayer = "labels";

enum class LabelInterpolation { nearest, vote };

/// How geometric steps read their source.
struct Sampling {
  Interpolation interpolation = Interpolation::linear;
  Border border = Border::constant;
  std::optional<double> fill;  ///< By default 0 for pictures, each channel's minimum for volumes, nodata for elevation.
  LabelInterpolation labelInterpolation = LabelInterpolation::nearest;
  std::int32_t labelFill = 0;
  std::vector<double> fills;  ///< One for each channel, in place of `fill`.
  bool alignsLabels = false;  ///< Labels on another grid take their nearest cells, instead of being refused.
  bool operator==(const Sampling&) const = default;
};

/// A plain value that the window edits and the command line replays.
struct Recipe {
  std::vector<Step> steps;
  Sampling sampling;
  std::uint64_t seed = 0;
  std::uint64_t sample = 0;
  std::string key;
  bool operator==(const Recipe&) const = default;
};

/// The step's own id, or else "rotate" for the first of its name, "rotate#2" for the second.
std::string stepId(const Recipe& recipe, std::size_t index);

std::string toText(Interpolation interpolation);
std::string toText(Border border);
std::string toText(LabelInterpolation interpolation);
/// Throw a usage error for an unknown name.
Interpolation parseInterpolation(const std::string& name);
Border parseBorder(const std::string& name);
LabelInterpolation parseLabelInterpolation(const std::string& name);
/// The fill as it is typed: a number, one for each channel with commas between, or nothing for the default.
std::string fillText(const Sampling& sampling);
/// Throws a usage error.
void setFill(Sampling& sampling, const std::string& text);
/// Throws a usage error unless it is a whole number that a label can be.
std::int32_t parseLabelFill(const std::string& text);

}  // namespace diptych
