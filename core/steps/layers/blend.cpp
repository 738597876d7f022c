#include "core/data/default_look.h"
#include "core/engine/passes/combining_pass.h"
#include "core/steps/declare.h"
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

void build(StepContext& step) {
  const std::string& name = withOf(step);
  const PassPtr own = step.chain.image(), layer = step.layer(name);
  const auto mode = step.arguments.choice<kernels::detail::BlendMode>("mode");
  const auto opacity = static_cast<float>(step.arguments.number("opacity"));
  Pass pass = detail::combiningPass(
      {asPixels(step, own, own), asPixels(step, layer, step.wholeLayer(name))}, detail::colourProduct(step.input),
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
