#include <algorithm>

#include "core/steps/photoacoustic/signals.h"

namespace diptych {
namespace {

using kernels::ComplexPart;

void buildBandpass(StepContext& step) {
  const auto design = [band = passBand(step), taper = step.arguments.number("taper"),
                       length = step.input.grid.size[xAxis], rate = acquisitionOf(step.input).samplingHertz] {
    return trapezoid(binFrequencies(length, rate), band.low, band.high, taper);
  };
  addLineFilter(step, filtered(step.input), {.design = design});
}

/// Wiener's inverse: conj(G) / (|G|^2 + share * max |G|^2).
void buildDeconvolve(StepContext& step) {
  const std::vector<double>& impulse = acquisitionOf(step.input).impulseResponse;
  if (std::ssize(impulse) != step.input.grid.size[xAxis] || std::ranges::count(impulse, 0) == std::ssize(impulse)) {
    refuse("these signals come with no impulse response to deconvolve by.");
  }
  const auto design = [impulse, share = step.arguments.number("regularization")] {
    kernels::Spectrum gains = kernels::fourierTransform(shifted(impulse));
    const double peak = std::norm(std::ranges::max(gains, {}, [](auto gain) { return std::norm(gain); }));
    for (auto& gain : gains) gain = std::conj(gain) / (std::norm(gain) + share * peak);
    return gains;
  };
  addLineFilter(step, filtered(step.input), {.design = design});
}

void addAnalytic(StepContext& step, Description output, int axis, ComplexPart part) {
  if (part == ComplexPart::magnitude) output.display.centredOnZero = false;
  addLineFilter(step, output, {axis, part, [length = output.grid.size[axis]] { return analyticResponse(length); }});
}

void buildHilbert(StepContext& step) {
  const bool envelope = step.arguments.is("output", "envelope");
  addAnalytic(step, filtered(step.input), xAxis, envelope ? ComplexPart::magnitude : ComplexPart::imaginary);
}

void buildEnvelope(StepContext& step) {
  const int depth = step.input.dimensions() - 1;
  const int axis = step.arguments.is("axis", "depth") ? depth : step.arguments.choice<int>("axis") - 1;
  if (step.input.grid.size[axis] == 1) refuse("the image is one cell thick along that axis; choose another.");
  addAnalytic(step, filtered(step.input, "envelope"), axis, ComplexPart::magnitude);
}

}  // namespace

StepType bandpassStep() {
  return {.name = "bandpass",
          .title = "Band-pass",
          .family = "photoacoustic",
          .help = "Keeps a band of frequencies, without shifting the signal",
          .kinds = {Kind::signals},
          .parameters = {frequencyParameter("low", "The lowest frequency that passes whole", "50000"),
                         frequencyParameter("high", "The highest", "7000000"),
                         {.name = "taper",
                          .help = "The gain falls to 0 within this share of each end",
                          .initial = "0.2",
                          .limits = {0, 1}}},
          .skippable = true,
          .build = buildBandpass};
}

StepType deconvolveStep() {
  return {.name = "deconvolve",
          .title = "Deconvolve",
          .family = "photoacoustic",
          .help = "Undoes the detectors' impulse response, as the file gives it",
          .kinds = {Kind::signals},
          .parameters = {{.name = "regularization",
                          .help = "Frequencies with less than this share of the peak power fade",
                          .initial = "0.01",
                          .slider = {1e-4, 1},
                          .limits = {1e-12, 100},
                          .logarithmic = true}},
          .skippable = true,
          .build = buildDeconvolve};
}

StepType hilbertStep() {
  return {.name = "hilbert",
          .title = "Hilbert transform",
          .family = "photoacoustic",
          .help = "Each trace's envelope, or the trace shifted by a quarter period",
          .kinds = {Kind::signals},
          .parameters = {choiceOf("output", "The part of the analytic signal", {"envelope", "imaginary"})},
          .skippable = true,
          .build = buildHilbert};
}

StepType envelopeStep() {
  return {.name = "envelope",
          .title = "Envelope",
          .family = "photoacoustic",
          .help = "The magnitude of an image's oscillation along an axis",
          .kinds = {Kind::volume, Kind::picture},
          .parameters = {choiceOf("axis", "Depth is z, or y in an image with one slice", {"depth", "x", "y", "z"})},
          .skippable = true,
          .build = buildEnvelope};
}

}  // namespace diptych
