#include <algorithm>

#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

PassPtr resized(Key key, const PassPtr& input, const Description& output, Interpolation interpolation) {
  Fusion fusion{.sampler = {.interpolation = interpolation, .border = Border::nearest}};
  fusion.map.prepend(sourceOfResize(input->description.grid, sizeOf(output.grid)));
  return fusedPass(key, input, output, std::move(fusion));
}

void build(StepContext& step) {
  Description coarse = step.input;
  for (std::int64_t& size : coarse.grid.size)
    size = std::max(std::llround(size * step.arguments.number("factor")), 1LL);
  const Key key = step.chain.key();
  const PassPtr small = resized(key.with("down"), step.chain.image(), coarse, Interpolation::nearest);
  step.chain.continueFrom(resized(key.with("up"), small, step.input, Interpolation::linear));
}

}  // namespace

StepType lowResolutionStep() {
  return {.name = "low-resolution",
          .title = "Low resolution",
          .family = "intensity",
          .help = "Imitates a coarser scan: nearest down, linear up",
          .kinds = imageKinds(),
          .parameters = {{.name = "factor",
                          .help = "The share of the cells that is kept on each axis",
                          .initial = "0.5",
                          .slider = {0.02, 1},
                          .limits = {1e-4, 1},
                          .logarithmic = true}},
          .skippable = true,
          .telling =
              [](const Description& input) {
                return Values{{"factor", toText(std::clamp(40. / input.grid.size[0], 0.02, 0.5), 2)}};
              },
          .build = build};
}

}  // namespace diptych
