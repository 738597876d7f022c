#include "core/engine/passes/opacity.h"

#include "kernels/intensity/opacity.h"

namespace diptych::detail {
namespace {

float leastOpacity(const Description& source) {
  const ValueType type = source.encoding.type;
  return static_cast<float>(1e-6 * (isInteger(type) ? rangeOf(type).high : 1));
}

}  // namespace

std::vector<float> premultiplied(std::vector<float> cell, const Description& source) {
  for (std::size_t c = 0; source.hasAlpha && c + 1 < cell.size(); ++c) cell[c] *= cell.back() + leastOpacity(source);
  return cell;
}

PassPtr byOpacity(Key key, const PassPtr& source, const Mixing& mix, bool keepsOpacity) {
  if (!source->description.hasAlpha) return mix(key, source);
  const float least = leastOpacity(source->description);
  Pass weighted{.description = source->description};
  weighted.description.hasAlpha = false;
  weighted.run = eachImage([least](Stream& stream, const kernels::View& from, const kernels::View& to) {
    kernels::detail::premultiply(stream, {from, to, least});
  });
  const PassPtr mixed =
      mix(key.with("mixed"), withInput(source, source->key.with("premultiplied"), std::move(weighted)));

  Pass result{.key = key, .description = mixed->description, .inputs = {mixed}};
  result.description.hasAlpha = true;
  if (keepsOpacity) result.inputs.push_back(source);
  result.run = [least](Stream& stream, const Tiles& inputs, const Tile& tile) {
    forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
      const kernels::View to = tile.view(wavelength, frame);
      kernels::detail::unpremultiply(
          stream, {inputs.front().view(wavelength, frame), inputs.back().view(wavelength, frame), to, least});
    });
  };
  return std::make_shared<Pass>(std::move(result));
}

}  // namespace diptych::detail
