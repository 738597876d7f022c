#include "kernels/intensity/equalize.h"
#include "kernels/intensity/strips.h"
#include "kernels/runtime/strip_cpu.h"

namespace diptych::kernels::detail {

DIPTYCH_STRIPS(Sharpen);
DIPTYCH_STRIPS(Erase);
DIPTYCH_STRIPS(SmoothGain);
DIPTYCH_STRIPS(Project);
DIPTYCH_STRIPS(PerspectiveField);
DIPTYCH_STRIPS(ApplyLevels);

void makeEqualizingTables(Stream& stream, const View& input, const View& tables, const Equalizing& settings) {
  stream.fill(tables.data, 0, tables.box.cells() * settings.levels * sizeof(int));
  forEachStrip(stream, input.box, CountLevels{input, tables, settings});
  forEachIndex(stream, static_cast<int>(tables.box.cells()), AccumulateLevels{tables, settings});
}

}  // namespace diptych::kernels::detail
