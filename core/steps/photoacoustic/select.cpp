#include <algorithm>

#include "core/engine/passes/mix_pass.h"
#include "core/io/photoacoustic/array_shifts.h"
#include "core/steps/photoacoustic/choose.h"
#include "core/steps/photoacoustic/signals.h"
#include "kernels/filter/shrink.h"
#include "kernels/layers/cells.h"
#include "kernels/photoacoustic/cells.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych {
namespace {

using Indices = std::vector<std::int64_t>;

template <class T>
std::vector<T> picked(const std::vector<T>& values, const Indices& indices) {
  std::vector<T> result;
  for (std::size_t i = 0; i < indices.size() && !values.empty(); ++i) result.push_back(values[indices[i]]);
  return result;
}

Indices chosenFrames(const StepContext& step) {
  const Description& input = step.input;
  Indices frames = chooseAmong(step.arguments, "frames", countUpTo(input.frames), 0);
  if (!step.arguments.has("z")) return frames;
  if (input.frameZMillimetres.empty()) refuse("this input does not say where its frames were taken; use frames=.");
  // A scanner comes back to a position to within a few hundredths of a millimetre.
  const Indices there = chooseAmong(step.arguments, "z", input.frameZMillimetres, 0.05);
  std::erase_if(frames, [&](std::int64_t frame) { return std::ranges::count(there, frame) == 0; });
  if (frames.empty()) refuse("none of those frames was taken at that z.");
  return frames;
}

Description selected(const Description& input, const Indices& wavelengths, const Indices& frames) {
  Description output = input;
  output.frames = std::ssize(frames);
  output.wavelengths = std::ssize(wavelengths);
  output.frameSeconds = picked(input.frameSeconds, frames);
  output.frameZMillimetres = picked(input.frameZMillimetres, frames);
  output.wavelengthsNanometres = picked(input.wavelengthsNanometres, wavelengths);
  if (!input.acquisition) return output;
  detail::setArrayShifts(output, picked(detail::arrayShiftsOf(input), frames));
  Indices pulses;
  for (const std::int64_t frame : frames) {
    for (const std::int64_t wavelength : wavelengths) pulses.push_back(frame * input.wavelengths + wavelength);
  }
  auto acquisition = std::make_shared<Acquisition>(*input.acquisition);
  acquisition->pulseEnergies = picked(acquisition->pulseEnergies, pulses);
  output.acquisition = std::move(acquisition);
  return output;
}

void selectDetectors(StepContext& step) {
  Description output = filtered(step.chain.description(), step.input.quantity);
  auto acquisition = std::make_shared<Acquisition>(acquisitionOf(output));
  const std::vector<double> all = countUpTo(output.grid.size[yAxis]);
  Indices kept = chooseAmong(step.arguments, "detectors", all, 0);
  if (step.arguments.has("drop")) {
    for (const std::int64_t dropped : chooseAmong(step.arguments, "drop", all, 0)) std::erase(kept, dropped);
  }
  if (kept.empty()) refuse("it leaves no detector.");
  acquisition->detectorsMillimetres = picked(acquisition->detectorsMillimetres, kept);
  output.acquisition = std::move(acquisition);
  output.grid.size[yAxis] = std::ssize(kept);
  step.beginStage("detectors");
  step.chain.append({.description = output,
                     .needs = allOf(step.input, {yAxis}),
                     .run = eachImage([rows = std::vector<int>(kept.begin(), kept.end())](
                                          Stream& stream, const kernels::View& from, const kernels::View& to) {
                       kernels::forEachCell(stream, to.box, kernels::detail::PickRows{from, to, stream.send(rows)});
                     })});
}

Parameter ofDetectors(std::string name, std::string help) {
  Parameter list = listParameter(std::move(name), std::move(help), "");
  list.adapt = [](Parameter& fitted, const Description& input) { fitted.offered = input.kind == Kind::signals; };
  return list;
}

void build(StepContext& step) {
  const Indices frames = chosenFrames(step), wavelengths = chosenWavelengths(step);
  Pass pass{.description = selected(step.input, wavelengths, frames)};
  pass.needs = [frames, wavelengths](std::size_t, Region region) {
    for (const auto& [axis, indices] : {std::pair{frameAxis, &frames}, std::pair{wavelengthAxis, &wavelengths}}) {
      const auto [first, last] =
          std::minmax_element(indices->begin() + region.begin[axis], indices->begin() + region.end[axis]);
      region = region.with(axis, *first, *last + 1);
    }
    return region;
  };
  if (const PassPtr values = step.chain.image(); detail::holdsWideValues(*values)) pass.encoding = values->encoding;
  pass.run = [frames, wavelengths](Stream& stream, const Tiles& inputs, const Tile& output) {
    forEachImage(output.region, [&](std::int64_t wavelength, std::int64_t frame) {
      const kernels::View from = inputs[0].view(wavelengths[wavelength], frames[frame]),
                          to = output.view(wavelength, frame);
      if (to.codec.isWide()) return kernels::forEachCell(stream, to.box, kernels::detail::CopyChannels{from, to, 0});
      kernels::shrink(stream, from, to, {1, 1, 1}, false);
    });
  };
  step.chain.append(std::move(pass));
  if (step.arguments.has("detectors") || step.arguments.has("drop")) selectDetectors(step);
}

}  // namespace

StepType selectStep() {
  return {.name = "select",
          .title = "Select",
          .family = "photoacoustic",
          .help = "Keeps some frames, wavelengths and detectors",
          .kinds = {Kind::signals, Kind::volume, Kind::picture},
          .parameters = {listParameter("frames", "Numbers from 0 and spans, as in 0,4..9", ""),
                         listParameter("wavelengths", "Values and spans; numbers from 0 if the file names none", "nm"),
                         listParameter("z", "The scanner's positions, as values and spans", "mm"),
                         ofDetectors("detectors", "Numbers from 0 and spans, of those to keep"),
                         ofDetectors("drop", "The detectors to leave out")},
          .telling = always({{"frames", "0"}}),
          .build = build};
}

}  // namespace diptych
