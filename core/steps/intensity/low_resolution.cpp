#include <algorithm>

#include "core/engine/passes/opacity.h"
#include "core/steps/geometry/geometry.h"
#include "core/steps/intensity/intensity.h"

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
  if (const auto thick = detail::thickAxisOf(step)) coarse.grid.size[*thick] = step.input.grid.size[*thick];
  const Key key = step.chain.key();
  const PassPtr small = resized(key.with("down"), step.chain.image(), coarse, Interpolation::nearest);
  const Interpolation upward = step.input.display.cyclic ? Interpolation::nearest : Interpolation::linear;
  step.chain.continueFrom(detail::byOpacity(
      key.with("up"), small, [&](Key up, const PassPtr& values) { return resized(up, values, step.input, upward); }));
}

}  // namespace

StepType lowResolutionStep() {
  return {.name = "low-resolution",
          .title = "Low resolution",
          .family = "intensity",
          .help = "Imitates a coarser scan: nearest down, linear up",
          .kinds = imageKinds(),
          .parameters = detail::withChannelDraws({{.name = "factor",
                                                   .help = "The share of the cells that is kept on each axis",
                                                   .initial = "0.5",
                                                   .slider = {0.02, 1},
                                                   .limits = {1e-4, 1},
                                                   .logarithmic = true},
                                                  detail::thickParameter("keeps all slices")}),
          .skippable = true,
          .telling =
              [](const Description& input) {
                return Values{{"factor", toText(std::clamp(40. / input.grid.size[0], 0.02, 0.5), 2)}};
              },
          .build = build};
}

}  // namespace diptych
