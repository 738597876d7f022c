#include "kernels/intensity/opacity.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych::kernels::detail {

void premultiply(Stream& stream, const Premultiply& cell) { forEachCell(stream, cell.output.box, cell); }
void unpremultiply(Stream& stream, const Unpremultiply& cell) { forEachCell(stream, cell.output.box, cell); }

}  // namespace diptych::kernels::detail
