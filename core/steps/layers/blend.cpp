#include "core/data/default_look.h"
#include "core/engine/passes/combining_pass.h"
#include "core/steps/declare.h"
#include "core/steps/layers/colour_key.h"
#include "core/steps/layers/colouring.h"
#include "kernels/layers/cells.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych {
namespace {

/// A colour picture of integers keeps its colours; anything else is coloured as it is shown.
PassPtr asPixels(StepContext& step, const PassPtr& values, const PassPtr& whole) {
  const Description& data = whole->description;
  if (!isColour(data) || !isInteger(data.encoding.type)) return detail::coloured(step, values, whole, {});
  const Interval range = data.display.range.value_or(Interval{0, rangeOf(data.encoding.type).high});
  return detail::coloured(step, values, whole, {.low = range.low, .high = range.high});
}

/// Shading needs no key, but it changes the other's colours: they are given as they come out on level ground.
std::vector<detail::ColourKey> keysOfBlend(const Description& over, const Description& under,
                                           const kernels::detail::Blend& blend) {
  constexpr float levelShade = 181.F / 255;
  const auto isShade = [](const std::vector<detail::ColourKey>& keys) {
    return keys.size() == 1 && keys.front().quantity == shadeQuantity;
  };
  std::vector<detail::ColourKey> upper = detail::notedColourKeys(over), lower = detail::notedColourKeys(under);
  const bool shadeIsOver = isShade(upper), shadeIsUnder = isShade(lower);
  if (shadeIsOver) upper.clear();
  if (shadeIsUnder) lower.clear();
  upper.insert(upper.end(), lower.begin(), lower.end());
  if (!shadeIsOver && !shadeIsUnder) return upper;
  const auto onLevelGround = [&](std::uint32_t colour) {
    std::uint32_t mixed = colour & 0xff000000U;
    for (const int shift : {0, 8, 16}) {
      const float own = (colour >> shift & 255) / 255.F;
      const float above = shadeIsOver ? levelShade : own, below = shadeIsOver ? own : levelShade;
      mixed |= std::lround(255 * std::lerp(below, blend.blended(below, above), blend.opacity)) << shift;
    }
    return mixed;
  };
  for (detail::ColourKey& key : upper) key.recolour(onLevelGround);
  return upper;
}

void build(StepContext& step) {
  const std::string& name = withOf(step);
  const PassPtr own = step.chain.image(), layer = step.layer(name);
  const auto mode = step.arguments.choice<kernels::detail::BlendMode>("mode");
  const auto opacity = static_cast<float>(step.arguments.number("opacity"));
  const PassPtr over = asPixels(step, own, own), under = asPixels(step, layer, step.wholeLayer(name));
  Description picture = detail::colourProduct(step.input);
  detail::noteColourKeys(picture,
                         keysOfBlend(over->description, under->description, {.mode = mode, .opacity = opacity}));
  Pass pass = detail::combiningPass(
      {over, under}, picture,
      [mode, opacity](Stream& stream, std::span<const kernels::View> pixels, const kernels::View& output) {
        kernels::forEachCell(stream, output.box, kernels::detail::Blend{pixels[0], pixels[1], output, mode, opacity});
      });
  pass.encoding = pass.description.encoding;
  pass.effortPerCell = 20;
  step.combine(std::move(pass));
}

}  // namespace

StepType blendStep() {
  return {.name = "blend",
          .title = "Blend",
          .family = "layers",
          .help = "Lays the result over a layer, as a picture; nodata is transparent",
          .kinds = movableKinds(),
          .parameters = {withParameter("The layer underneath"),
                         choiceOf("mode", "How the colours mix; multiply drapes colours over a hillshade",
                                  {"normal", "multiply", "screen", "overlay", "lighten", "darken"}),
                         {.name = "opacity", .help = "Of what lies on top", .initial = "1", .limits = {0, 1}}},
          .telling = always({{"opacity", "0.5"}}),
          .build = build};
}

}  // namespace diptych
