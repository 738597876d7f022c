#include "core/steps/layers/label_likeness.h"

#include <algorithm>
#include <set>

namespace diptych::detail {

bool mayBeLabels(const Pass& pass) {
  const Description& data = pass.description;
  return pass.source && (data.kind == Kind::picture || data.kind == Kind::volume) && data.channels == 1 &&
         isInteger(pass.encoding.type) && !pass.encoding.isScaled();
}

bool looksLikeLabels(const Description& data, const std::function<Tile(const Region&)>& read) {
  constexpr std::int64_t side = 512, mostSlices = 8;
  constexpr std::size_t mostLabels = 200;
  // Of the cells that are not 0, the share that equal the next. Noise keeps a measurement far below it.
  constexpr double leastEqualShare = 0.7;

  Region middle;
  for (const int axis : {xAxis, yAxis}) {
    const std::int64_t first = std::max<std::int64_t>((data.grid.size[axis] - side) / 2, 0);
    middle = middle.with(axis, first, std::min(first + side, data.grid.size[axis]));
  }
  std::set<float> values;
  std::int64_t labelled = 0, equal = 0;
  const std::int64_t stride = divideUp(data.grid.size[2], mostSlices);
  for (std::int64_t z = stride / 2; z < data.grid.size[2]; z += stride) {
    const Tile slice = read(middle.with(zAxis, z, z + 1));
    const kernels::View view = slice.firstView();
    for (std::int64_t i = 0; i + 1 < middle.cells(); ++i) {
      const float value = view.load(i);
      if (value < 0 || values.size() > mostLabels) return false;
      if (kernels::isMissing(value)) continue;
      values.insert(value);
      labelled += value > 0;
      equal += value > 0 && value == view.load(i + 1);
    }
  }
  return values.size() > 1 && equal > leastEqualShare * labelled;
}

}  // namespace diptych::detail
