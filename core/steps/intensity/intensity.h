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

}  // namespace diptych
