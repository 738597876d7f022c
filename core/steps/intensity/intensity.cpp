#include "core/steps/intensity/intensity.h"

#include <algorithm>

namespace diptych {

void addPointOp(StepContext& step, kernels::PointOp op, std::vector<Line> lines, const Description& output) {
  const int colours = step.input.colourChannels();
  step.chain.adjust(
      [op, lines = std::move(lines), colours](int firstChannel) {
        kernels::PointOp some = op;
        some.channels = std::clamp(colours - firstChannel, 0, 4);
        some.factor = {};  // Noise is added to every channel, in this proportion.
        for (int c = 0; c < some.channels; ++c) {
          const Line& line = lines[lines.size() == 1 ? 0 : firstChannel + c];
          some.pivot[c] = line.pivot;
          some.factor[c] = line.factor;
          some.shift[c] = line.shift;
        }
        return some;
      },
      output);
}

void addColourOp(StepContext& step, kernels::PointOp op, std::vector<Line> lines) {
  if (const ValueType type = step.input.encoding.type; step.input.kind == Kind::picture && isInteger(type)) {
    op.low = rangeOf(type).low;
    op.high = rangeOf(type).high;
  }
  addPointOp(step, op, std::move(lines), step.input);
}

double whiteOf(const Description& input) {
  return isInteger(input.encoding.type) ? rangeOf(input.encoding.type).high : 1;
}

}  // namespace diptych
