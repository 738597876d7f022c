#include <algorithm>

#include "core/steps/photoacoustic/signals.h"

namespace diptych {
namespace {

using kernels::ComplexPart;

void buildBandpass(StepContext& step) {
  constexpr double fastestUsualRate = 1e8;
  if (const double hertz = acquisitionOf(step.input).samplingHertz;
      hertz > fastestUsualRate && !step.arguments.isGiven("high")) {
    step.warn("by default the band ends at 7 MHz, and traces sampled at " + toText(hertz / 1e6, 4) +
              " MHz may lie above it; give high=.");
  }
  const auto design = [band = passBand(step), taper = step.arguments.number("taper"),
                       length = detail::samplesOf(step.input), rate = acquisitionOf(step.input).samplingHertz] {
    return trapezoid(binFrequencies(length, rate), band.low, band.high, taper);
  };
  addLineFilter(step, filtered(step.input), {.axis = detail::timeAxisOf(step.input), .design = design});
}

/// Wiener's inverse: conj(G) / (|G|^2 + share * max |G|^2).
void buildDeconvolve(StepContext& step) {
  const std::vector<double>& impulse = acquisitionOf(step.input).impulseResponse;
  if (std::ssize(impulse) != detail::samplesOf(step.input) || std::ranges::count(impulse, 0) == std::ssize(impulse)) {
    refuse("these signals come with no impulse response to deconvolve by.");
  }
  const auto design = [impulse, share = step.arguments.number("regularization")] {
    kernels::Spectrum gains = kernels::fourierTransform(shifted(impulse));
    const double peak = std::norm(std::ranges::max(gains, {}, [](auto gain) { return std::norm(gain); }));
    for (auto& gain : gains) gain = std::conj(gain) / (std::norm(gain) + share * peak);
    return gains;
  };
  // What is left is the response of a perfect detector, so that no later step undoes it again.
  Description output = filtered(step.input);
  auto acquisition = std::make_shared<Acquisition>(*output.acquisition);
  std::ranges::fill(acquisition->impulseResponse, 0);
  acquisition->impulseResponse[(impulse.size() + 1) / 2 % impulse.size()] = 1;
  output.acquisition = std::move(acquisition);
  addLineFilter(step, output, {.axis = detail::timeAxisOf(step.input), .design = design});
}

void buildPhase(StepContext& step) {
  const auto design = [length = detail::samplesOf(step.input), degrees = step.arguments.number("angle")] {
    kernels::Spectrum gains = analyticResponse(length);
    for (auto& gain : gains) gain *= std::polar(1., degrees * radiansPerDegree);
    return gains;
  };
  addLineFilter(step, filtered(step.input), {.axis = detail::timeAxisOf(step.input), .design = design});
}

void addAnalytic(StepContext& step, Description output, int axis, ComplexPart part) {
  if (part == ComplexPart::magnitude) output.display.centredOnZero = false;
  addLineFilter(step, output, {axis, part, [length = output.grid.size[axis]] { return analyticResponse(length); }});
}

void buildHilbert(StepContext& step) {
  const bool envelope = step.arguments.is("output", "envelope");
  Description output = filtered(step.input);
  if (envelope && output.kind == Kind::signals) detail::markAsDerived(output, "hilbert output=envelope");
  addAnalytic(step, output, detail::timeAxisOf(output), envelope ? ComplexPart::magnitude : ComplexPart::imaginary);
}

/// The oscillation is that of the sound, and an image holds it only if its cells are finer than half a wave.
void warnOfAliasing(StepContext& step, int axis) {
  constexpr double usualProbeHertz = 5e6, millimetresPerSecond = 1.5e6;
  const Description& image = step.input;
  if (!image.acquisition || image.grid.space != Space::scanner || detail::isRasterScan(image)) return;
  const double cell = image.grid.spacing()[axis], held = millimetresPerSecond / (2 * cell);
  if (held >= std::min(usualProbeHertz, image.acquisition->samplingHertz / 4)) return;
  step.warn(
      "cells of " + toText(cell, 2) + " mm hold sound up to " + toText(held / 1e6, 2) +
      " MHz only, and targets above that get the wrong brightness; reconstruct on finer ones, and resize afterwards.");
}

void buildEnvelope(StepContext& step) {
  const int depth = step.input.dimensions() - 1;
  const int axis = step.arguments.is("axis", "depth") ? depth : step.arguments.choice<int>("axis") - 1;
  if (step.input.grid.size[axis] == 1) refuse("the image is one cell thick along that axis; choose another.");
  warnOfAliasing(step, axis);
  addAnalytic(step, filtered(step.input, "envelope"), axis, ComplexPart::magnitude);
}

}  // namespace

StepType bandpassStep() {
  return detail::alsoForRasterScans(
      {.name = "bandpass",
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
       .build = buildBandpass});
}

StepType deconvolveStep() {
  return detail::alsoForRasterScans(
      {.name = "deconvolve",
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
       .build = buildDeconvolve});
}

StepType hilbertStep() {
  return detail::alsoForRasterScans(
      {.name = "hilbert",
       .title = "Hilbert transform",
       .family = "photoacoustic",
       .help = "Each trace's envelope, or the trace shifted by a quarter period",
       .kinds = {Kind::signals},
       .parameters = {choiceOf("output", "The part of the analytic signal", {"envelope", "imaginary"})},
       .skippable = true,
       .build = buildHilbert});
}

StepType phaseStep() {
  return detail::alsoForRasterScans({.name = "phase",
                                     .title = "Phase",
                                     .family = "photoacoustic",
                                     .help = "Turns each trace's analytic signal, for detectors that shift the phase",
                                     .kinds = {Kind::signals},
                                     .parameters = {{.name = "angle",
                                                     .help = "180 changes the sign, and 270 is the Hilbert transform",
                                                     .unit = "°",
                                                     .initial = "0",
                                                     .slider = {0, 360},
                                                     .limits = {-360, 360}}},
                                     .skippable = true,
                                     .telling = always({{"angle", "270"}}),
                                     .build = buildPhase});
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
