#include <algorithm>

#include "core/data/colour_map.h"
#include "core/data/height_unit.h"
#include "core/data/label_colours.h"
#include "core/data/thin_lines.h"
#include "core/steps/labels/labels.h"
#include "core/steps/terrain/terrain.h"
#include "core/steps/water/water.h"
#include "kernels/labels/strips.h"

namespace diptych {
namespace {

void buildStreams(StepContext& step) {
  // The Amazon's order is 12. Brooks are light, and rivers dark.
  constexpr int namedOrders = 16, darkestOrder = 6;
  constexpr std::uint32_t brook = 0xffffb020, river = 0xffc02810;
  std::map<std::int64_t, LabelName> names;
  for (int order = 1; order <= namedOrders; ++order) {
    const double share = std::min((order - 1.) / (darkestOrder - 1), 1.);
    names[order] = {"order " + toText(order), detail::bytesOfColour(blend(brook, river, share))};
  }
  const PassPtr orders = detail::drainageOf(step).streamOrders(detail::streamAreaOf(step));
  detail::continueAsLabels(step, orders, std::move(names), detail::streamOrderQuantity);
}

void buildHeightAbove(StepContext& step) {
  Description output = terrainProduct(step.input, "height above stream", step.input.unit, {"viridis"});
  if (step.input.metresPerValue) output.metresPerValue = std::abs(*step.input.metresPerValue);
  detail::continueAs(step, detail::drainageOf(step).heightsAboveStreams(detail::streamAreaOf(step)), std::move(output));
}

void buildFlood(StepContext& step) {
  buildHeightAbove(step);
  Description output = detail::labelsFor(step.input, 1);
  output.labelNames = {{1, {"flooded", {{0x14, 0x6e, 0xff}}}}};
  const std::vector<double> levels{-INFINITY,
                                   step.arguments.number("level") / std::abs(detail::metresPerHeight(step.input))};
  step.chain.append(
      detail::labelPass(output, [levels](Stream& stream, const kernels::View& from, const kernels::View& to) {
        forEachStrip(stream, to.box, kernels::detail::Classify<float>{from, to, stream.send(levels), 0});
      }));
}

}  // namespace

StepType streamsStep() {
  return detail::waterStepType({.name = "streams",
                                .title = "Streams",
                                .help = "Labels the rivers by Strahler's order",
                                .parameters = {detail::streamAreaParameter()},
                                .build = buildStreams});
}

StepType heightAboveStreamStep() {
  return detail::waterStepType({.name = "height-above-stream",
                                .title = "Height above stream",
                                .help = "How far each cell lies above the stream that it drains to (HAND)",
                                .parameters = {detail::streamAreaParameter()},
                                .build = buildHeightAbove});
}

StepType floodStep() {
  return detail::waterStepType(
      {.name = "flood",
       .title = "Flood",
       .help = "The label 1 where the ground is under water when every stream rises by a level",
       .parameters = {{.name = "level",
                       .help = "How far the streams rise",
                       .unit = "m",
                       .initial = "5",
                       .slider = {0.1, 100},
                       .limits = {0, 1e5},
                       .logarithmic = true},
                      detail::streamAreaParameter()},
       .build = buildFlood});
}

}  // namespace diptych
