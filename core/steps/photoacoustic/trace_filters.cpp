#include "core/steps/photoacoustic/signals.h"
#include "kernels/photoacoustic/cells.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych {
namespace {

using kernels::View;

void buildRemoveMean(StepContext& step) {
  step.chain.append({.description = filtered(step.input),
                     .needs = allOf(step.input, {xAxis}),
                     .run = eachImage([](Stream& stream, const View& input, const View& output) {
                       kernels::Box traces = output.box;
                       traces.end[0] = traces.begin[0] + 1;
                       kernels::forEachCell(stream, traces, kernels::RemoveMean{input, output});
                     })});
}

void buildUniversalTerm(StepContext& step) {
  step.chain.append({.description = filtered(step.input),
                     .needs = around(1, 0, 0),
                     .run = eachImage([](Stream& stream, const View& input, const View& output) {
                       kernels::forEachCell(stream, output.box, kernels::UniversalTerm{input, output});
                     })});
}

void buildCorrectEnergy(StepContext& step) {
  Pass pass{.description = filtered(step.input)};
  const std::vector<double> energies = takeEnergies(pass.description);
  if (energies.empty()) return step.warn("the pulses' energies are unknown or already applied, so nothing changes.");
  pass.run = [energies, wavelengths = step.input.wavelengths](Stream& stream, const Tiles& inputs, const Tile& tile) {
    forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
      const View output = tile.view(wavelength, frame);
      const float gain = 1 / energies[frame * wavelengths + wavelength];
      kernels::forEachCell(stream, output.box,
                           kernels::AddWeighted{inputs[0].view(wavelength, frame), output, gain, false});
    });
  };
  step.chain.append(std::move(pass));
}

StepType traceStep(std::string name, std::string title, std::string help, void (*build)(StepContext&)) {
  return {.name = std::move(name),
          .title = std::move(title),
          .family = "photoacoustic",
          .help = std::move(help),
          .kinds = {Kind::signals},
          .skippable = true,
          .build = build};
}

}  // namespace

StepType removeMeanStep() {
  return traceStep("remove-mean", "Remove mean", "Subtracts each trace's mean", buildRemoveMean);
}

StepType ubpFilterStep() {
  return traceStep("ubp-filter", "Universal backprojection term",
                   "Xu and Wang's 2 (p - t dp/dt), which fills absorbers in", buildUniversalTerm);
}

StepType correctEnergyStep() {
  return traceStep("correct-energy", "Correct pulse energy", "Divides by each laser pulse's energy",
                   buildCorrectEnergy);
}

}  // namespace diptych
