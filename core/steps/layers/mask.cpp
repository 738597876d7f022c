#include <cmath>

#include "core/data/default_look.h"
#include "core/engine/passes/combining_pass.h"
#include "core/steps/declare.h"
#include "core/steps/intensity/intensity.h"
#include "kernels/layers/cells.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych {
namespace {

bool holds(const Encoding& encoding, double value) {
  if (!isInteger(encoding.type)) return true;
  if (std::isnan(value)) return encoding.hasNodata;
  return value == std::round(value) && value >= rangeOf(encoding.type).low && value <= rangeOf(encoding.type).high;
}

/// Integers with no room for the fill become reals, since any number taken for nodata might be one of theirs.
Description filledWith(Description data, double fill) {
  if (!holds(data.encoding, fill)) {
    if (data.kind == Kind::labels)
      refuse("labels of " + toText(data.encoding.type) + " cannot be filled with " + toText(fill) + ".");
    data.display.range = fixedRange(data);
    data.encoding.type = bytesOf(data.encoding.type) > 2 ? ValueType::float64 : ValueType::float32;
  }
  if (std::isnan(fill) && data.kind == Kind::elevation && !data.encoding.hasNodata) {
    data.encoding.hasNodata = true;
    data.encoding.nodata = spareNodata(data.encoding.type);
  }
  return data;
}

void build(StepContext& step) {
  const Description& input = step.input;
  const std::string& name = withOf(step);
  // Mixed with its neighbours, a 0 beside the mask would not stay 0.
  const PassPtr mask = step.layer(name, Interpolation::nearest);
  const bool byChannel = mask->description.colourChannels() > 1 && !isColour(mask->description);
  if (byChannel && mask->description.channels != input.channels) {
    refuse("the layer '" + name + "' has " + toText(mask->description.channels) + " channels, and needs one or " +
           toText(input.channels) + ".");
  }

  // Nothing is the background among labels, and clear in a picture that can be.
  const bool filled = step.arguments.has("fill");
  const double fill = filled ? step.arguments.number("fill") : input.kind == Kind::labels || input.hasAlpha ? 0 : NAN;
  const kernels::detail::Mask common{.byChannel = byChannel,
                                     .maskHasAlpha = mask->description.hasAlpha,
                                     .keepsInside = step.arguments.is("keep", "inside"),
                                     .fill = fill,
                                     .keepsAlpha = filled && input.hasAlpha};
  Pass pass = detail::combiningPass(
      {step.chain.image(), mask}, filledWith(input, fill),
      [common](Stream& stream, std::span<const kernels::View> views, const kernels::View& output) {
        kernels::detail::Mask cell = common;
        cell.input = views[0];
        cell.mask = views[1];
        cell.output = output;
        kernels::forEachCell(stream, output.box, cell);
      });
  pass.encoding = detail::losslessEncoding(pass.description);
  pass.effortPerCell = 10. * input.channels;
  step.combine(std::move(pass));
}

}  // namespace

StepType maskStep() {
  return {
      .name = "mask",
      .title = "Mask",
      .family = "layers",
      .help = "Keeps the cells where a layer is valid and not 0",
      .kinds = movableKinds(),
      .parameters = {withParameter("The layer that says which cells to keep"),
                     choiceOf("keep", "Those cells, or all the others", {"inside", "outside"}),
                     {.name = "fill", .help = "What the rest become; by default nodata", .adapt = valueSlider(0, 1)}},
      .build = build};
}

}  // namespace diptych
