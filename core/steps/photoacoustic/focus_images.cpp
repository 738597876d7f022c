#include "core/steps/photoacoustic/focus_images.h"

#include <algorithm>
#include <numeric>

#include "core/data/description_key.h"
#include "core/steps/photoacoustic/signals.h"

namespace diptych::detail {
namespace {

using kernels::Spectrum;

/// Of some of the traces, averaged over about half a megahertz.
std::vector<double> smoothPowerOf(const kernels::View& traces, double samplingHertz) {
  constexpr int mostTraces = 32;
  const int length = traces.box.size(0), count = traces.box.size(1);
  std::vector<double> power(length), smooth(length);
  for (int row = 0; row < count; row += divideUp(count, mostTraces)) {
    const float* trace = traces.as<float>() + row * traces.rowPitch;
    const Spectrum spectrum = kernels::fourierTransform(Spectrum(trace, trace + length));
    for (int k = 1; k < length; ++k) power[k] += std::norm(spectrum[k]);
  }
  const int reach = static_cast<int>(std::clamp(4e5 * length / samplingHertz, std::min(4., length / 8.), length / 8.));
  for (int k = 0; k < length; ++k) {
    for (int apart = -reach; apart <= reach; ++apart) smooth[k] += power[(k + apart + length) % length];
  }
  return smooth;
}

/// Makes traces analytic, and flat in their spectrum up to a frequency.
std::vector<std::complex<float>> whitening(const kernels::View& traces, double samplingHertz, double highestHertz) {
  constexpr double faintestShare = 1e-3, risingShare = 0.05, fallingShare = 0.2;
  const std::vector<double> power = smoothPowerOf(traces, samplingHertz);
  const std::vector<double> frequencies = binFrequencies(std::ssize(power), samplingHertz);
  const auto bandAt = [&](std::size_t k) {
    const double share = frequencies[k] / highestHertz;
    return std::clamp(std::min(share / risingShare, (1 - share) / fallingShare), 0., 1.);
  };
  double strongest = 1e-60;
  for (std::size_t k = 0; k < power.size(); ++k) strongest = std::max(strongest, bandAt(k) > 0 ? power[k] : 0);
  std::vector<std::complex<float>> gains(power.size());
  for (std::size_t k = 0; k < power.size(); ++k) gains[k] = bandAt(k) / std::sqrt(power[k] + faintestShare * strongest);
  return gains;
}

}  // namespace

Grid FocusWindow::gridAt(double speedMetresPerSecond) const {
  Grid grid{size, Affine::scaling(Vec3{1, 1, 1} * (pixelMillimetres * speedMetresPerSecond / waterMetresPerSecond)),
            Space::scanner};
  grid.indexToWorld.origin = centre - grid.indexToWorld(grid.centreIndex());
  return grid;
}

FocusImages::FocusImages(const Reconstruction& reconstruction, const Tile& pulse, const Apertures& apertures,
                         const FocusWindow& window)
    : reconstruction_{.delayMicroseconds = reconstruction.delayMicroseconds, .couplant = reconstruction.couplant} {
  const Acquisition& recorded = *reconstruction.signals->description.acquisition;
  const kernels::View traces = pulse.firstView();
  const int length = traces.box.size(0);
  auto acquisition = std::make_shared<Acquisition>(Acquisition{.samplingHertz = recorded.samplingHertz});
  std::vector<float> sorted;
  for (const std::vector<int>& aperture : apertures) {
    for (const int detector : aperture) {
      acquisition->detectorsMillimetres.push_back(recorded.detectorsMillimetres[detector]);
      std::copy_n(traces.as<float>() + detector * traces.rowPitch, length, std::back_inserter(sorted));
    }
    ends_.push_back(static_cast<int>(acquisition->detectorsMillimetres.size()));
  }

  const double highest =
      std::min(1e3 * waterMetresPerSecond / (2 * window.pixelMillimetres), recorded.samplingHertz / 2);
  kernels::SpectralFilter filter{.response = whitening(traces, recorded.samplingHertz, highest)};
  const kernels::Box box{.end = {length, ends_.back(), 1}};
  std::vector<float> analytic(2 * sorted.size());
  Stream cpu({});
  kernels::filterSpectrum(cpu, kernels::View::dense(sorted.data(), box), kernels::View::dense(analytic.data(), box),
                          filter);
  filter.part = kernels::ComplexPart::imaginary;
  kernels::filterSpectrum(cpu, kernels::View::dense(sorted.data(), box),
                          kernels::View::dense(&analytic[sorted.size()], box), filter);
  const Description parts{
      .kind = Kind::signals, .grid = {{length, ends_.back(), 1}}, .wavelengths = 2, .acquisition = acquisition};
  reconstruction_.signals = sourcePass(datasetInMemory(parts, std::move(analytic)));
}

PassPtr FocusImages::at(double speedMetresPerSecond, const FocusWindow& window) const {
  Reconstruction focused = reconstruction_;
  focused.image = {.grid = window.gridAt(speedMetresPerSecond), .wavelengths = 2 * std::ssize(ends_)};
  Pass pass{.key = focused.signals->key.with(speedMetresPerSecond, keyOf(focused.image.grid)),
            .description = focused.image,
            .inputs = {focused.signals},
            .needs = [all = focused.signals->whole()](std::size_t, const Region&) { return all; }};
  pass.run = [all = inSamples(focused, speedMetresPerSecond), ends = ends_](Stream& stream, const Tiles& inputs,
                                                                            const Tile& output) {
    const Region& wanted = output.region;
    for (std::int64_t aperture = wanted.begin[wavelengthAxis] / 2; 2 * aperture < wanted.end[wavelengthAxis];
         ++aperture) {
      const int first = aperture == 0 ? 0 : ends[aperture - 1];
      kernels::Backprojection work{.detectors = {all.detectors.begin() + first, all.detectors.begin() + ends[aperture]},
                                   .parameters = all.parameters};
      forEachImage(intersection(wanted, wanted.with(wavelengthAxis, 2 * aperture, 2 * aperture + 2)),
                   [&](std::int64_t plane, std::int64_t) {
                     work.signals.push_back(
                         inputs[0].within(inputs[0].region.with(yAxis, first, ends[aperture])).view(plane % 2, 0));
                     work.images.push_back(output.view(plane, 0));
                   });
      kernels::backproject(stream, work);
    }
  };
  return std::make_shared<Pass>(std::move(pass));
}

}  // namespace diptych::detail
