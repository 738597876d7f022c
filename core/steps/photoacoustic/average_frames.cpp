#include <algorithm>

#include "core/io/photoacoustic/array_shifts.h"
#include "core/steps/photoacoustic/signals.h"
#include "kernels/photoacoustic/cells.h"
#include "kernels/reduce/wide.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych {
namespace {

/// Of values that are laid out [frame][`perFrame`].
std::vector<double> meansOver(const std::vector<double>& values, std::int64_t perFrame) {
  std::vector<double> means(values.empty() ? 0 : perFrame);
  for (std::size_t i = 0; i < values.size(); ++i) means[i % perFrame] += values[i] * perFrame / values.size();
  return means;
}

void build(StepContext& step) {
  const Description& input = step.input;
  Pass pass{.description = filtered(input, input.quantity), .needs = allOf(input, {frameAxis}), .framesPerFetch = 8};
  Description& output = pass.description;
  output.frames = 1;
  output.display = input.display;
  output.frameSeconds = meansOver(input.frameSeconds, 1);
  output.frameZMillimetres = meansOver(input.frameZMillimetres, 1);
  if (input.acquisition) {
    auto acquisition = std::make_shared<Acquisition>(*input.acquisition);
    acquisition->pulseEnergies = meansOver(acquisition->pulseEnergies, input.wavelengths);
    output.acquisition = std::move(acquisition);
  }
  if (const auto& z = input.frameZMillimetres; !z.empty() && std::ranges::max(z) - std::ranges::min(z) > 0.1) {
    step.warn("the frames are slices at different positions; `select z=` keeps those of one.");
  }
  if (const std::vector<Vec3> shifts = detail::arrayShiftsOf(input); !shifts.empty()) {
    detail::setArrayShifts(output, {shifts.front()});
    if (std::ranges::count(shifts, shifts.front()) < std::ssize(shifts))
      step.warn("the array moved between the frames; average them after `backproject`.");
  }

  // Each addition to a float rounds it, which shows after many.
  constexpr std::int64_t mostFramesInFloats = 32;
  const bool inDoubles = input.frames > mostFramesInFloats;
  pass.run = [frames = input.frames, inDoubles](Stream& stream, const Tiles& inputs, const Tile& tile) {
    forEachImage(inputs[0].region, [&](std::int64_t wavelength, std::int64_t frame) {
      const kernels::View values = inputs[0].view(wavelength, frame), sums = tile.view(wavelength, 0);
      inDoubles
          ? kernels::forEachCell(stream, sums.box, kernels::detail::AddShare{values, sums, 1. / frames, frame > 0})
          : kernels::forEachCell(stream, sums.box, kernels::AddWeighted{values, sums, 1.F / frames, frame > 0});
    });
  };
  if (inDoubles) pass.encoding = {.type = ValueType::float64};
  step.chain.append(std::move(pass));
  if (inDoubles) step.chain.continueFrom(plainFloats(step.chain.image()));
}

}  // namespace

StepType averageFramesStep() {
  return {.name = "average-frames",
          .title = "Average frames",
          .family = "photoacoustic",
          .help = "The mean of all frames, for each wavelength",
          .kinds = {Kind::signals, Kind::volume, Kind::picture},
          .build = build};
}

}  // namespace diptych
