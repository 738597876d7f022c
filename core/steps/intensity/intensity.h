#pragma once

#include "core/steps/declare.h"

// What the pointwise steps have in common.
namespace diptych {

/// (v - pivot) * factor + shift.
struct Line {
  double pivot = 0, factor = 1, shift = 0;
};

/// Adds an operation that leaves alpha alone. `lines` holds one for all colour channels, or one for each.
void addPointOp(StepContext& step, kernels::PointOp op, std::vector<Line> lines, const Description& output);

/// The same for a colour step, which on an integer picture saturates to the type's range.
void addColourOp(StepContext& step, kernels::PointOp op, std::vector<Line> lines = {{}});

/// From black to white: all of an integer type, else 0 to 1.
Interval fullRange(ValueType type);

/// Of each colour channel; but a picture's are measured together, so that its colours keep their balance.
std::vector<Statistics> colourStatistics(const StepContext& step);

Parameter factorParameter(std::string help);
/// Gives a parameter the values' unit, and a slider between two shares of their usual span.
Adapt valueSlider(double lowShare, double highShare);

namespace detail {

/// True if the channels are the colours of a picture, and so are measured together.
bool hasColours(const Description& input);
/// As `addPointOp` for a line, with limits for all colour channels or for each.
void addLimitedLines(StepContext& step, const std::vector<Line>& lines, std::vector<Interval> limits,
                     const Description& output);
/// The parameters with which a step draws its values for each channel anew.
std::vector<Parameter> withChannelDraws(std::vector<Parameter> parameters);

}  // namespace detail

}  // namespace diptych
