#pragma once

#include "core/steps/declare.h"

// What the steps that make or change labels have in common.
namespace diptych::detail {

/// Of the same cells, in a type that holds the labels up to `highest`. Only those of a map have nodata: the formats of
/// pictures and volumes could not mark it, so there it becomes the background.
Description labelsFor(Description data, double highest);

/// A pass of one input that writes the output's own encoding.
Pass labelPass(const Description& output, ImageKernel kernel);

/// Continues from what `make` gives for each channel of the step's labels. That gets them in their own type, and one
/// channel of `output`.
using ChannelWork = std::function<PassPtr(Key, const PassPtr& labels, const Description& output)>;
void addForEachChannel(StepContext& step, const Description& output, const ChannelWork& make);

using LabelMap = std::map<std::int64_t, std::int64_t>;

/// Reads "1:2,3:0". With `bothWays`, each pair also maps its second label to its first.
LabelMap labelMapOf(const StepContext& step, const std::string& parameter, bool bothWays);
/// The type grows if it must. With `movesNames`, a name goes with its cells instead of staying with its number.
PassPtr relabelled(const PassPtr& labels, const LabelMap& map, bool keepsOthers, bool movesNames);

}  // namespace diptych::detail
