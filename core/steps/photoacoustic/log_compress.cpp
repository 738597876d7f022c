#include <algorithm>

#include "core/steps/photoacoustic/signals.h"
#include "kernels/photoacoustic/cells.h"
#include "kernels/reduce/reduce.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych {
namespace {

double largestInFrame(Stream& stream, const Tile& input, std::int64_t frame) {
  kernels::Moments all;
  for (std::int64_t wavelength = 0; wavelength < input.region.end[wavelengthAxis]; ++wavelength) {
    for (const kernels::Moments& block : kernels::blockMoments(stream, input.view(wavelength, frame), false))
      all.add(block);
  }
  return std::max(-all.minimum, all.maximum);
}

void build(StepContext& step) {
  const float range = step.arguments.number("range");
  Pass pass{.description = filtered(step.input, "level")};
  pass.description.unit = "dB";
  pass.description.display = {step.input.display.colourMap, Interval{-range, 0}};

  std::optional<double> reference;
  if (step.arguments.is("reference", "frame")) {
    pass.needs = allOf(step.input, {xAxis, yAxis, zAxis, wavelengthAxis});
  } else if (step.arguments.is("reference", "scan")) {
    const Statistics all = pooled(step.chain.statistics());
    reference = std::max(-all.minimum, all.maximum);
  } else {
    reference = step.arguments.number("reference");
  }
  pass.run = [reference, range](Stream& stream, const Tiles& inputs, const Tile& tile) {
    double largest = reference.value_or(0);
    forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
      if (!reference && wavelength == tile.region.begin[wavelengthAxis])
        largest = largestInFrame(stream, inputs[0], frame);
      const kernels::View output = tile.view(wavelength, frame);
      const float inverse = largest > 0 ? 1 / largest : 0;
      kernels::forEachCell(stream, output.box,
                           kernels::ToDecibels{inputs[0].view(wavelength, frame), output, inverse, -range});
    });
  };
  step.chain.append(std::move(pass));
}

}  // namespace

StepType logCompressStep() {
  return {.name = "log-compress",
          .title = "Log compress",
          .family = "photoacoustic",
          .help = "Magnitudes in decibels below the largest",
          .kinds = {Kind::volume, Kind::picture},
          .parameters = {{.name = "range",
                          .help = "How far down the floor is",
                          .unit = "dB",
                          .initial = "40",
                          .slider = {10, 100},
                          .limits = {0.1, 500}},
                         {.name = "reference",
                          .help = "What 0 dB is: the largest of the scan or of each frame, or a value",
                          .initial = "scan",
                          .slider = {1e-3, 1e6},
                          .limits = {1e-30, Parameter::unlimited},
                          .logarithmic = true,
                          .choices = {"scan", "frame"}}},
          .build = build};
}

}  // namespace diptych
