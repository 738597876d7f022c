#include <algorithm>

#include "core/steps/photoacoustic/detector_array.h"
#include "core/steps/photoacoustic/imaging.h"

namespace diptych {
namespace {

/// An envelope's peak is only a few samples wide.
constexpr double samplesPerPixel = 1;

kernels::BackprojectParameters parametersOf(const StepContext& step) {
  const Arguments& given = step.arguments;
  kernels::BackprojectParameters parameters;
  parameters.interpolates = given.is("lookup", "linear");
  parameters.method = given.choice<kernels::Beamformer>("method");
  parameters.weighsCoherence = given.is("weighting", "coherence");
  parameters.apodization = given.choice<kernels::Apodization>("apodization");
  const bool limited = given.has("f-number") && given.number("f-number") > 0;
  if (limited) parameters.halfWidthPerDepth = 0.5 / given.number("f-number");
  parameters.hasAperture = limited || !given.is("apodization", "box");
  if (parameters.hasAperture && !lineOf(*step.input.acquisition)) {
    refuse("f-number and apodization are for line arrays, and these detectors do not lie on a line.");
  }
  return parameters;
}

void build(StepContext& step) {
  Reconstruction reconstruction = detail::imagingOf(step, samplesPerPixel);
  reconstruction.parameters = parametersOf(step);
  const double speed = detail::speedOf(step, reconstruction);
  detail::addOverlays(step, reconstruction, speed);
  step.chain.continueFrom(backprojectionPass(reconstruction, speed));
}

Parameter forLineArrays(Parameter parameter) {
  parameter.advanced = true;
  parameter.adapt = [](Parameter& fitted, const Description& input) {
    fitted.advanced = !input.acquisition || !lineOf(*input.acquisition);
  };
  return parameter;
}

}  // namespace

StepType backprojectStep() {
  std::vector<Parameter> parameters{
      detail::speedParameter(),
      choiceOf("method", "Delay and sum; delay, multiply and sum; or that with the sum's sign",
               {"das", "dmas", "sdmas"}),
      choiceOf("weighting", "Coherence darkens where the detectors disagree", {"none", "coherence"}),
      forLineArrays({.name = "f-number",
                     .help = "For line arrays: depth over the width of the detectors in use",
                     .slider = {0, 4},
                     .limits = {0, 100}}),
      forLineArrays(
          choiceOf("apodization", "For line arrays: a window over the detectors in use", {"box", "hann", "hamming"}))};
  std::ranges::copy(detail::gridParameters(samplesPerPixel), std::back_inserter(parameters));
  parameters.push_back(choiceOf("lookup", "Between samples; floor is PATATO's", {"linear", "floor"}, true));
  std::ranges::copy(detail::pathParameters(), std::back_inserter(parameters));
  return {.name = "backproject",
          .title = "Backproject",
          .family = "photoacoustic",
          .help = "Reconstructs an image or a volume from the signals of any array",
          .kinds = {Kind::signals},
          .parameters = std::move(parameters),
          .build = build};
}

}  // namespace diptych
