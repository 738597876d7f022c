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

/// The value of white: the top of an integer type, else 1.
double whiteOf(const Description& input);

}  // namespace diptych
