#include <algorithm>

#include "core/engine/passes/surveys.h"
#include "core/steps/geometry/geometry.h"
#include "core/steps/intensity/intensity.h"

namespace diptych {
namespace {

void buildCropForeground(StepContext& step) {
  const Arguments& given = step.arguments;
  const PassPtr values =
      given.has("with") ? step.layer(given.text("with"), Interpolation::nearest) : step.chain.image();
  const bool isMask = !given.has("low") && (given.has("with") || step.input.kind == Kind::labels);
  std::vector<float> lows(values->description.colourChannels(), given.has("low") ? given.number("low") : 0);
  if (!given.has("low") && !isMask) {
    const std::vector<Statistics> channels = step.chain.statistics();
    for (std::size_t c = 0; c < lows.size(); ++c) lows[c] = static_cast<float>(channels[c].minimum);
  }
  kernels::Box found = detail::foregroundOf(step.chain, values, lows, isMask);
  if (found.size(0) <= 0) {
    step.warn("there is no foreground, so nothing is cut off.");
    found = boxOf(step.input.whole());
  }
  const Vec3 margin = given.perAxis("margin", step.input.dimensions(), 0);
  CellBox box;
  for (int axis = 0; axis < 3; ++axis) {
    box.start[axis] = std::max(found.begin[axis] - margin[axis], 0.);
    box.size[axis] = std::min<double>(found.end[axis] + margin[axis], step.input.grid.size[axis]) - box.start[axis];
  }
  addCrop(step, box);
  step.recordAs({cropStepFor(box, step.input.dimensions())});
}

void buildPad(StepContext& step) {
  const Arguments& given = step.arguments;
  if (!given.has("size") && !given.has("multiple")) refuse("it needs size= or multiple=.");
  const auto perAxis = [&](const std::string& name) {
    return given.has(name) ? given.perAxis(name, step.input.dimensions(), 1) : Vec3{1, 1, 1};
  };
  const Vec3 least = perAxis("size"), multiple = perAxis("multiple"), now = sizeOf(step.input.grid);
  CellBox box;
  for (int axis = 0; axis < 3; ++axis) {
    box.size[axis] = std::ceil(std::max(now[axis], least[axis]) / multiple[axis]) * multiple[axis];
    box.start[axis] = 0 - std::floor((box.size[axis] - now[axis]) / 2);
  }
  // A crop before it only moves the frame, and what that cut off would come back.
  if (const PassPtr image = step.chain.image(); !image->source) step.chain.continueFrom(image);
  step.chain.move(Affine::translation(box.start), windowOf(step.input.grid, box.start, box.size));
  detail::applyPadding(step);
}

Parameter cellsParameter(std::string name, std::string help, std::string initial, double least) {
  return {.name = std::move(name),
          .type = ParameterType::integers,
          .help = std::move(help),
          .unit = "cells",
          .initial = std::move(initial),
          .slider = {least, 64},
          .limits = {least, 1 << 28},
          .count = 1,
          .countsCells = true};
}

}  // namespace

StepType cropForegroundStep() {
  return {.name = "crop-foreground",
          .title = "Crop to the foreground",
          .family = "geometry",
          .help = "Cuts out the box around the cells above a value, or around a layer's",
          .kinds = movableKinds(),
          .parameters = {{.name = "low",
                          .help = "The highest value of the background; by default each channel's minimum",
                          .adapt = valueSlider(0, 1)},
                         withParameter("A layer to look at instead: at its cells that are not 0, or are above low"),
                         cellsParameter("margin", "Around the box, as far as the input goes", "0", 0)},
          .build = buildCropForeground};
}

StepType padStep() {
  return {.name = "pad",
          .title = "Pad",
          .family = "geometry",
          .help = "Adds cells evenly on both sides, and never cuts",
          .kinds = movableKinds(),
          .parameters = {sizeParameter("The least size of the result"),
                         cellsParameter("multiple", "What the size is rounded up to a multiple of", "", 1),
                         detail::paddingParameter()},
          .telling = [](const Description& input) { return sizeShare(input, 1.25); },
          .build = buildPad};
}

}  // namespace diptych
