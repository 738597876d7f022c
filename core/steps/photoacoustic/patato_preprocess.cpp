#include <algorithm>

#include "core/steps/photoacoustic/signals.h"

// PATATO's default chain. Its odd details are kept on purpose: an ideal trapezoid would change the image by more than
// 100%, and an exact threefold resampling by 2%.
namespace diptych {
namespace {

using kernels::fourierTransform;
using kernels::Spectrum;

/// The trapezoid as a filter of 1024 taps.
Spectrum shortBandpass(std::int64_t length, double rate, Interval band) {
  constexpr std::int64_t taps = 1024;
  Spectrum gains = trapezoid(binFrequencies(std::min(length, taps), rate), band.low, band.high, 0.2);
  if (length < taps) return gains;
  Spectrum impulse = fourierTransform(gains, true);
  impulse.insert(impulse.begin() + taps / 2, length - taps, 0);
  return fourierTransform(impulse);
}

Spectrum responseOf(const Acquisition& acquisition, std::int64_t length, Interval band) {
  Spectrum gains = shortBandpass(length, acquisition.samplingHertz, band);
  if (std::ssize(acquisition.impulseResponse) == length) {
    std::vector<double> hann(length);
    for (std::int64_t n = 0; n < length; ++n) hann[n] = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * n / (length - 1));
    const Spectrum window = shifted(hann), detector = fourierTransform(shifted(acquisition.impulseResponse));
    for (std::int64_t k = 0; k < length; ++k) gains[k] *= detector[k] == 0. ? 0 : window[k] / detector[k];
  }
  // Only positive frequencies stay; without the first, the trace's mean is gone too.
  gains[0] = 0;
  std::fill(gains.begin() + (length + 1) / 2, gains.end(), 0);
  return gains;
}

void upsample(Chain& chain) {
  Description output = chain.description();
  const double samples = output.grid.size[xAxis], detectors = output.grid.size[yAxis];
  const Vec3 stride{(samples - 1) / (3 * samples), (detectors - 1) / (2 * detectors - 1), 1};
  auto acquisition = std::make_shared<Acquisition>(*output.acquisition);
  const std::vector<Vec3>& positions = output.acquisition->detectorsMillimetres;
  acquisition->detectorsMillimetres.resize(2 * positions.size());
  for (std::size_t j = 0; j < 2 * positions.size(); ++j) {
    const auto before = static_cast<std::size_t>(j * stride.y);
    const Vec3 next = positions[std::min(before + 1, positions.size() - 1)];
    acquisition->detectorsMillimetres[j] = positions[before] + (next - positions[before]) * (j * stride.y - before);
  }
  acquisition->samplingHertz *= 3;
  acquisition->impulseResponse.clear();
  output.acquisition = std::move(acquisition);
  output.grid.size[xAxis] *= 3;
  output.grid.size[yAxis] *= 2;
  output.grid.indexToWorld = output.grid.indexToWorld * Affine::scaling({1. / 3, detectors > 1 ? stride.y : 0.5, 1});

  Fusion fusion{.sampler = {.border = Border::nearest}};
  fusion.map.prepend(Affine::scaling(stride));
  chain.continueFrom(fusedPass(chain.key().with("upsampled"), chain.image(), output, std::move(fusion)));
}

void build(StepContext& step) {
  Description output = filtered(step.input);
  const auto design = [band = passBand(step), acquisition = step.input.acquisition, length = output.grid.size[xAxis]] {
    return responseOf(*acquisition, length, band);
  };
  std::vector<double> energies = takeEnergies(output);
  detail::markAsDerived(output, "patato-preprocess");
  addLineFilter(step, output, {xAxis, kernels::ComplexPart::imaginary, design, std::move(energies)});
  upsample(step.chain);
}

}  // namespace

StepType patatoPreprocessStep() {
  return {.name = "patato-preprocess",
          .title = "PATATO's preprocessing",
          .family = "photoacoustic",
          .help = "PATATO's default filters, upsampling and energy correction, number for number",
          .kinds = {Kind::signals},
          .parameters = {frequencyParameter("low", "The lowest frequency that passes whole", "5000"),
                         frequencyParameter("high", "The highest", "7000000")},
          .build = build};
}

}  // namespace diptych
